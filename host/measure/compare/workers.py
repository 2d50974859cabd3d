"""Runs jobs on every core. They are processes, since the ARM emulators hold Python's lock."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from kemsoc.errors import DeviceError
from kemsoc.host.measure.compare.jobs import Job
from kemsoc.host.measure.compare.measurements import Json
from kemsoc.support import interrupts

_GRACE_SECONDS = 10


def run(jobs: Sequence[Job], cores: int, show: Callable[[list[Job]], None]) -> Generator[tuple[Job, Json], None, None]:
    """Starts the jobs in order, and yields them as they finish. `show` is told which are running."""
    waiting = list(jobs)
    running: dict[Future[Json], Job] = {}
    others = set(multiprocessing.active_children())
    with _undisturbed():
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _prepare)
    with pool:
        try:
            while waiting or running:
                while waiting and len(running) < cores:
                    job = waiting.pop(0)
                    with _undisturbed():
                        running[pool.submit(_work, job)] = job
                show(list(running.values()))
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    yield running.pop(future), result
        except BrokenProcessPool:
            raise DeviceError(f"a worker died during: {'; '.join(job.title for job in running.values())}") from None
        finally:
            if running:
                _stop(set(multiprocessing.active_children()) - others)


def _stop(workers: set[BaseProcess]) -> None:
    with interrupts.held():
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(_GRACE_SECONDS)
            worker.kill()


@contextmanager
def _undisturbed() -> Iterator[None]:
    """For starting processes. They inherit the mask, so that a terminal's signals reach their parent alone."""
    with interrupts.held():
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare() -> None:
    sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (the builds' spinners would garble the progress bar)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _work(job: Job) -> Json:
    """A signal unwinds the job, so that its compilers and simulators end with it."""
    try:
        with interrupts.as_exit():
            return job.run()
    except SystemExit:  # the pool would report it, and wait for another job
        os._exit(1)
