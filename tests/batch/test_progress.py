import pytest

from sixgate.batch import progress
from sixgate.batch.progress import Progress


@pytest.mark.parametrize(
    ("total", "left"),
    [(113, "about 20 s left"), (403, "about 10 min left"), (26_000, "about 14 h 23 min left")],
)
def test_time_left_follows_the_pace_of_real_tests_only(monkeypatch, total, left):
    now = 0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    view = Progress()
    view.total = total
    for _ in range(100):
        view.count("pass", took_time=False)
    assert view.line(9).plain.endswith("100 passed  9 s so far")
    for now in 15, 17, 19:  # noqa: B007
        view.count("fail", took_time=True)
    assert view.line(19).plain.endswith(f"103/{total:,}  100 passed  3 failed  {left}")
