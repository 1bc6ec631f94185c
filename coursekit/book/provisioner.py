"""Starts the book's kernel on Unix sockets in a private folder, in place of TCP ports.

Jupyter picks free ports about a second before the kernel opens them. If another program takes one
meanwhile, the kernel dies or hangs. The book's kernel.json names this provisioner.
"""

import sys
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.manager import KernelManager
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

SOCKETS = "/tmp"  # not $TMPDIR, since a socket's path may have only about 100 bytes


class PortlessProvisioner(LocalProvisioner):
    parent: KernelManager
    _folder: TemporaryDirectory[str] | None = None

    async def pre_launch(self, **kwargs: Any) -> dict[str, Any]:
        if self._folder is None and sys.platform != "win32":
            self._folder = TemporaryDirectory(prefix="kernel-", dir=SOCKETS)
            self.parent.transport = "ipc"
            self.parent.ip = f"{self._folder.name}/socket"
            self.parent.cache_ports = False
        return await super().pre_launch(**kwargs)

    async def cleanup(self, restart: bool = False) -> None:
        await super().cleanup(restart)
        if self._folder and not restart:
            self._folder.cleanup()
