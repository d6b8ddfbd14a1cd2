"""Real servers on loopback. Each is installed once, in the user's cache folder."""

import os
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

SCRIPTS = Path(__file__).with_name("servers")
INSTALLS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pseo-test-servers"


def _free_port():
    """With the neighbours that the S3 server also takes, and below the ports of clients."""
    for port in range(21000, 22000, 10):
        try:
            with ExitStack() as held:
                for offset in (0, 1, 2, 3, 10000, 10001, 10002, 10003):
                    held.enter_context(socket.socket()).bind(("127.0.0.1", port + offset))
            return port
        except OSError:
            continue
    raise RuntimeError("No free port from 21000 to 22000.")


@contextmanager
def running(name):
    folder = INSTALLS / name
    with FileLock(INSTALLS / f"{name}.lock"):
        command = ["bash", SCRIPTS / f"{name}.sh", folder, str(_free_port())]
        try:
            subprocess.run(command, check=True, stdin=subprocess.DEVNULL)
            settings = (folder / "env").read_text().splitlines()
            yield dict(line.split("=", 1) for line in settings) | {"FOLDER": str(folder)}
        finally:
            subprocess.run([*command, "stop"], check=False)
