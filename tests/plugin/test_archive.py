import contextlib
import gzip
import io
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixgate.errors import UsageError
from sixgate.plugin import archive


def member(name, data=b"x", **fields):
    info = tarfile.TarInfo(name)
    info.size = len(data)
    for key, value in fields.items():
        setattr(info, key, value)
    return info, data


def tar(*members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as made:
        for info, content in members:
            made.addfile(info, io.BytesIO(content))
    return data.getvalue()


def unpack(data, folder):
    (folder / "a.tgz").write_bytes(data)
    archive.unpack(folder / "a.tgz", folder / "out")
    return sorted(
        path.relative_to(folder / "out").as_posix()
        for path in (folder / "out").rglob("*")
        if not path.is_dir()
    )


@pytest.mark.parametrize("compress", [gzip.compress, bytes])
def test_only_regular_files_come_out(compress, tmp_path):
    data = tar(
        member("package/link", b"", type=tarfile.SYMTYPE, linkname=str(tmp_path)),
        member("package/link/through"),
        member("package/hard", b"", type=tarfile.LNKTYPE, linkname="a.tgz"),
        member("package/pipe", b"", type=tarfile.FIFOTYPE),
        member("package/lib/插件.js", mode=0o6777),
    )
    assert unpack(compress(data), tmp_path) == ["lib/插件.js", "link/through"]
    assert not (tmp_path / "through").exists()
    assert (tmp_path / "out/lib/插件.js").stat().st_mode & 0o7777 == 0o755


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "not a usable tarball"),
        (b"just some text", "not a usable tarball"),
        (gzip.compress(tar(member("package/a", bytes(range(256)) * 99)))[:200], "not a usable tarball"),
        (tar(member("package/../../up")), "outside"),
        (tar(member("package\\..\\..\\up")), "outside"),
        (tar(member("/absolute/file")), "outside"),
        (tar(member("package/" + "a/" * 100 + "b")), "too long"),
        (tar(member("package/a"), member("package/a/b")), "one name"),
        (member("package/bomb", size=1 << 32)[0].tobuf(), "past the limit"),
        (gzip.compress(tar(member("package/a", pax_headers={"comment": "x" * (3 << 20)}))), "header"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_with_its_cause(data, says, tmp_path):
    with pytest.raises(UsageError, match=says):
        unpack(data, tmp_path)


def test_too_many_entries_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ENTRIES", 5)
    with pytest.raises(UsageError, match="5 entries"):
        unpack(tar(*(member(f"package/{n}") for n in range(6))), tmp_path)


SOUND = tar(
    member("package/a"), member("package/" + "b" * 120), member("package/c", pax_headers={"size": "1"})
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 9), st.integers(0, 400), st.binary(min_size=1, max_size=12)), max_size=4
    )
)
def test_a_damaged_archive_is_refused_or_stays_inside(damage):
    data = bytearray(SOUND)
    for block, offset, junk in damage:
        start = block * 512
        data[start + offset : start + offset + len(junk)] = junk
        if data[start + 257 : start + 262] == b"ustar":
            # A right checksum lets the damage reach the code behind it.
            data[start + 148 : start + 156] = b" " * 8
            data[start + 148 : start + 156] = b"%06o\0 " % sum(data[start : start + 512])
    with tempfile.TemporaryDirectory() as folder:
        with contextlib.suppress(UsageError):
            unpack(bytes(data), Path(folder))
        assert {path.name for path in Path(folder).iterdir()} <= {"a.tgz", "out"}
