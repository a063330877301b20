import pytest

from sixgate.policy.hosts import host_of, host_pattern, is_allowed, is_loopback


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("HTTPS://Example.COM.:8443/a", "example.com"),
        ("a.test/b?c=https://d.test", "a.test"),
        ("https://a.test:p@b@c.test#@d.test", "c.test"),
        ("git+ssh://git@a.test/b", "a.test"),
        ("https:///a.test", "a.test"),
        ("http://[0:0:0:0:0:0:0:1]:80", "::1"),
        ("http://[::ffff:127.0.0.1]", "127.0.0.1"),
        ("http://0x7f.1", "127.0.0.1"),
        ("https://例子.test", "xn--fsqu00a.test"),
        ("https://faß.test", None),
        ("https://a.test\\@b.test", None),
        ("https://*.a.test", None),
        ("file:///etc/hosts", None),
        ("/relative", None),
    ],
)
def test_host_of(url, host):
    assert host_of(url) == host


def test_loopback():
    assert all(map(is_loopback, ["localhost", "a.localhost", "127.8.0.1", "::1", "0.0.0.0"]))
    assert not any(map(is_loopback, ["localhost.a.test", "127.0.0.1.a.test", "10.0.0.1", "notlocalhost"]))


def test_allow_lists():
    entries = [" A.test ", "*.b.test", "*"]
    assert all(is_allowed(host, entries) for host in ["a.test", "b.test", "x.y.b.test"])
    assert not any(is_allowed(host, entries) for host in ["x.a.test", "xb.test", "b.test.c.test"])


def test_entries_are_hosts_and_not_urls():
    assert [host_pattern(entry) for entry in ("*.A.test", "https://a.test", "a.test:1")] == [
        "*.a.test",
        None,
        None,
    ]
