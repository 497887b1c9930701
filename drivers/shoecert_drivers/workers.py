"""A pool of worker processes that never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from .interrupts import held_interrupt, ignore_stop_signals

_SECONDS_TO_FINISH = 2


@contextmanager
def worker_pool(count: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(count, initializer=_start_worker)
    try:
        # The workers start with the first task, and a pool that is interrupted then cannot be shut down.
        with held_interrupt() as interrupted:
            pool.submit(int)
        if interrupted.is_set():
            raise KeyboardInterrupt
        yield pool
    except BrokenExecutor:
        raise ChildProcessError("a worker was killed, perhaps for want of memory: try fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    # The parent is signalled too, and shuts the pool down. It would wait for ever for the rest of a result
    # that was cut off. SIGTERM is only put off, since a broken pool ends its workers with it.
    ignore_stop_signals()
    signal.signal(signal.SIGTERM, lambda *_: signal.alarm(_SECONDS_TO_FINISH))
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
