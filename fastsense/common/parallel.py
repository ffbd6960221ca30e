"""Threads. Each calls C on a bounded chunk without the GIL, so Ctrl-C, errors and fork just work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from fastsense.common.checks import check_whole

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 4096


def thread_count(threads: int | None) -> int:
    """The count asked for, or else the cores that this process may use, container quota included."""
    if threads is None:
        import joblib  # slow to import, and small jobs never ask

        return int(joblib.cpu_count())
    check_whole("threads", threads, 1, MAX_THREADS)
    return int(threads)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> Iterator[Result]:
    """`map` on threads: lazy, in order, and never more than two items a thread ahead of the consumer."""
    items = iter(items)
    head = list(islice(items, 2))
    count = 1 if threads is None and len(head) < 2 else thread_count(threads)
    if count == 1:
        yield from map(work, chain(head, items))
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(count)
    try:
        for item in chain(head, items):
            pending.append(pool.submit(work, item))
            if len(pending) >= 2 * count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def run_all(work: Callable[[Item], object], items: Iterable[Item], threads: int | None) -> None:
    """`ordered_map` for work that is done in place."""
    deque(ordered_map(work, items, threads), maxlen=0)
