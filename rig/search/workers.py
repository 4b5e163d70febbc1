"""Runs tasks on several cores, and hands on what they yield. No process outlives it, however it ends."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TypeVar, cast

from rig.core.errors import CannotRun, RigError

T = TypeVar("T")
Going = Callable[[], bool]  # whether there is still time
Task = Callable[[Going], Iterator[T]]

_POLL_SECONDS = 0.05
_SECONDS_TO_STOP = 2


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(tasks: Sequence[Task[T]], jobs: int, going: Going) -> Generator[T, None, None]:
    """Tasks are told to stop once `going` says so. With one job they run in this process. Close the result."""
    if jobs == 1:
        for task in tasks:
            yield from task(going)
        return
    waiting = list(tasks)
    workers: dict[Connection, BaseProcess] = {}
    told: set[Connection] = set()
    try:
        while waiting or workers:
            while waiting and len(workers) < jobs:
                _start(waiting.pop(0), workers)
            for pipe in [] if going() else workers.keys() - told:
                told.add(pipe)
                with suppress(OSError):  # it has just finished
                    pipe.send(None)
            for pipe in cast(list[Connection], wait(list(workers), _POLL_SECONDS)):
                try:
                    message = pipe.recv()
                except (EOFError, ConnectionError):
                    if status := _dismiss({pipe: workers.pop(pipe)})[0]:
                        raise CannotRun(f"a worker process ended with status {status}") from None
                    continue
                if isinstance(message, RigError | ModuleNotFoundError | OSError):
                    raise message
                yield message
    finally:
        _dismiss(workers)


def _start(task: Task[T], workers: dict[Connection, BaseProcess]) -> None:
    ours, theirs = multiprocessing.Pipe()
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=(task, theirs))
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited: Ctrl-C is for this process to deal with
    try:
        worker.start()
        workers[ours] = worker
    finally:
        signal.signal(signal.SIGINT, handler)
        theirs.close()


def _dismiss(workers: dict[Connection, BaseProcess]) -> list[int | None]:
    """Ask, then insist, then force. Returns the exit statuses."""
    for pipe in workers:
        pipe.close()
    for end in ("terminate", "kill", "join"):
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for worker in workers.values():
            worker.join(max(0, deadline - time.monotonic()))
            getattr(worker, end)()
    return [worker.exitcode for worker in workers.values()]


def _work(task: Task[T], pipe: Connection) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # unwinds, and so closes the target
    next_poll, stopped = 0.0, False

    def going() -> bool:
        nonlocal next_poll, stopped
        if not stopped and time.monotonic() > next_poll:
            next_poll, stopped = time.monotonic() + _POLL_SECONDS, pipe.poll()  # a word, or the parent's end closing
        return not stopped

    try:
        for message in task(going):
            pipe.send(message)
    except (RigError, ModuleNotFoundError, OSError) as error:
        with suppress(OSError):  # nobody is listening
            pipe.send(error)
