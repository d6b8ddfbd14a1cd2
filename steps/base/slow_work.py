"""How code says what it is busy with. The command line shows that if it turns out to be slow."""

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Work:
    name: str  # Such as "Reading pages".
    total: int | None = None
    done: int = 0


class WorkWatcher(Protocol):
    def began(self, work: Work) -> None: ...
    def ended(self, work: Work) -> None: ...


class _Watching(threading.local):
    """By thread, so that a stage or a request of the dashboard writes nothing to the terminal."""

    watcher: WorkWatcher | None = None


_watching = _Watching()


@contextmanager
def watched_by(watcher: WorkWatcher) -> Iterator[None]:
    outer, _watching.watcher = _watching.watcher, watcher
    try:
        yield
    finally:
        _watching.watcher = outer


@contextmanager
def working(name: str, total: int | None = None) -> Iterator[Work]:
    """Print nothing and ask nothing inside it. It may be nested, and it may decorate a function."""
    work, watcher = Work(name, total), _watching.watcher
    if watcher:
        watcher.began(work)
    try:
        yield work
    finally:
        if watcher:
            watcher.ended(work)


def counted(name: str, items: Collection[T]) -> Iterator[T]:
    with working(name, len(items)) as work:
        for item in items:
            yield item
            work.done += 1
