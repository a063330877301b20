import pytest

from tests.audit.support import audit, cases, profile


@pytest.mark.parametrize(("files", "wanted"), [pytest.param(*case, id=name) for name, *case in cases()])
def test_the_profile_is_exact(tmp_path, files, wanted):
    assert profile(audit(tmp_path, files)) == wanted
