"""A process and its descendants. Run as a program, it stops them when its own input ends."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from shoecert_drivers.closable import Closable


class ProcessTree:
    def __init__(self, root: int) -> None:
        self._root = root
        self._members: set[psutil.Process] = set()
        with suppress(psutil.Error):  # It may have ended already.
            self._members.add(psutil.Process(root))

    def refresh(self) -> None:
        """Note the descendants while their parents live. On POSIX, the child's session also holds its orphans."""
        for pid in psutil.pids() if os.name == "posix" else ():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self._root:
                    self._members.add(psutil.Process(pid))
        running = set()
        for member in self._members:
            with suppress(psutil.Error):
                family = (member, *member.children(recursive=True))
                running |= {each for each in family if _is_running(each)}
        self._members = running

    def wait(self, timeout: float) -> None:
        self._stop(lambda _: None, timeout)

    def terminate(self, timeout: float) -> None:
        self._stop(psutil.Process.terminate, timeout)

    def kill(self) -> None:
        self._stop(psutil.Process.kill, 2)

    def _stop(self, send: Callable[[psutil.Process], None], timeout: float) -> None:
        """`psutil.wait_procs` would take the child's exit code from its owner, and miss a late fork."""
        deadline, signalled = time.monotonic() + timeout, set[psutil.Process]()
        self.refresh()
        while self._members and time.monotonic() < deadline:
            for member in self._members - signalled:
                with suppress(psutil.Error):
                    send(member)
            signalled |= self._members
            time.sleep(0.005)
            self.refresh()


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Guard(Closable):
    """Runs this module beside the tree. Its input ends when shoecert dies."""

    def __init__(self, root: int, grace: float) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(root), str(grace)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def close(self) -> None:
        with self._process:
            self._process.kill()


def _guard(root: int, grace: float) -> None:
    tree = ProcessTree(root)
    sys.stdin.buffer.read()
    # The table's own input has ended at the same moment.
    tree.wait(grace)
    tree.terminate(grace / 2)
    tree.kill()


if __name__ == "__main__":
    _guard(int(sys.argv[1]), float(sys.argv[2]))
