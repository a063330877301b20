"""What a confined command can reach. Each attempt has a control that succeeds unconfined."""

import json
import os
import socket
import subprocess
from dataclasses import replace
from pathlib import Path

import anyio
import pytest


@pytest.fixture
def both(sandbox, walls, toolchain):
    """Runs JavaScript unconfined and then confined, and returns whether each succeeded."""

    def both(code, confined_in=walls):
        free = subprocess.run([toolchain.bin / "node", "-e", code], capture_output=True)
        confined = anyio.run(lambda: sandbox.run(["node", "-e", code], confined_in, seconds=30))
        assert not confined.timed_out
        return free.returncode == 0, confined.ok

    return both


def connect(target):
    return f"net.connect({json.dumps(target)}, () => process.exit(0))"


def test_offline_means_no_tcp_to_the_machines_loopback(both, walls):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = connect({"host": "127.0.0.1", "port": listener.getsockname()[1]})
        assert both(code) == (True, False)
        assert both(code, replace(walls, network=True)) == (True, True)


@pytest.mark.parametrize(
    "send",
    [
        "const s = dgram.createSocket('udp4'); s.send('x', PORT, '127.0.0.1', () => s.close())",
        "const r = new dns.Resolver({ timeout: 200, tries: 1 }); r.setServers(['127.0.0.1:PORT']); r.resolve('a.invalid', () => {})",
    ],
)
def test_offline_means_no_udp_and_no_dns(send, both):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        assert both(send.replace("PORT", str(listener.getsockname()[1]))) == (True, True)
        assert listener.recv(512)
        with pytest.raises(BlockingIOError):
            listener.recv(512)


@pytest.mark.parametrize("abstract", [False, True])
def test_offline_means_no_unix_sockets(abstract, both, tmp_path, monkeypatch):
    address = f"\0sixgate-{os.urandom(8).hex()}" if abstract else str(tmp_path / "s")
    with socket.create_server(address, family=socket.AF_UNIX):
        assert both(connect({"path": address})) == (True, False)


def test_reads_are_allow_listed(both, tmp_path):
    (tmp_path / "secret").write_text("")
    for path in tmp_path / "secret", Path(__file__), Path.home(), Path("/var/lib"):
        assert both(f"fs.statSync({json.dumps(str(path))})") == (True, False)


def test_the_environment_starts_empty_also_in_proc(both, monkeypatch):
    monkeypatch.setenv("PLANTED", "value-of-the-test")
    assert both("assert(process.env.PLANTED)") == (True, False)
    look = "fs.readdirSync('/proc').filter(p => +p).some(p => { try { return fs.readFileSync(`/proc/${p}/environ`).includes('value-of-the-test') } catch {} })"
    assert both(f"assert({look})") == (True, False)


def test_writes_go_to_the_scratch_folder_only(sandbox, walls, tmp_path):
    script = "for folder in /w /tmp /var/tmp /dev/shm / /var /dev /etc /usr/bin /opt/node; do touch $folder/x 2>/dev/null && echo $folder; done"
    outcome = anyio.run(lambda: sandbox.run(["sh", "-c", script], walls, seconds=30))
    assert outcome.log.split() == ["/w", "/tmp", "/var/tmp", "/dev/shm"]
    assert (tmp_path / "w/x").exists()


def test_it_has_no_privileges(sandbox, walls):
    status = anyio.run(lambda: sandbox.run(["cat", "/proc/self/status"], walls, seconds=30)).log
    assert "CapEff:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status
