"""The decoder's matrices are small, and a BLAS's threads would spend longer waiting for each other than working."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")

_controller = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    with _controller().limit(limits=1, user_api="blas"):
        yield


def on_one_thread(items: Iterator[T]) -> Iterator[T]:
    """The same items. The caller has its threads back between one and the next."""
    while True:
        with one_thread():
            item = next(items, None)
        if item is None:
            return
        yield item
