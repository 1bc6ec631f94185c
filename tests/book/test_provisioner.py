"""The book's kernel needs no port, which another program could take from it."""

from pathlib import Path

import psutil
from jupyter_client.manager import start_new_kernel

from coursekit.book.kernel import prefer_own_kernel


def test_the_kernel_answers_on_private_sockets_and_leaves_none_behind(tmp_path, monkeypatch):
    too_long_for_a_socket = tmp_path / ("x" * 120)
    too_long_for_a_socket.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(too_long_for_a_socket))
    prefer_own_kernel()
    manager, client = start_new_kernel(kernel_name="python3", cwd=tmp_path)
    try:
        folder = Path(manager.ip).parent
        sockets = psutil.Process(manager.provisioner.pid).net_connections("unix")
        assert client.execute_interactive("1 + 1", timeout=60)["content"]["status"] == "ok"
        assert {one.laddr for one in sockets} >= {f"{manager.ip}-{channel}" for channel in manager.ports}
        assert folder.stat().st_mode & 0o077 == 0
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert not folder.exists()
