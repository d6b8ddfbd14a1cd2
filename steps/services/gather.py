"""Walks down a ranked list of pages, several at a time, until enough good ones are in."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Errand(Generic[T]):
    fetch: Callable[[], T]
    is_slow: Callable[[float], bool]  # Given its start, by time.monotonic.


def gather(
    errands: Sequence[Errand[T]],
    count_good: Callable[[dict[int, T]], int],
    required: int,
    want: int,
    least: int,
) -> list[T | None]:
    """The answer to each errand that was begun, in rank order; None for one given up as slow.

    Beyond the first `required`, no more are under way than could be needed for `want` good ones.
    A slow one makes room for the next in rank, keeps its place if it arrives in time, and is waited
    for only while there are under `least`.
    """
    arrivals: SimpleQueue[tuple[int, T | Exception]] = SimpleQueue()
    answers: dict[int, T] = {}
    waiting: dict[int, float] = {}
    begun = 0

    def run(rank: int) -> None:
        try:
            arrivals.put((rank, errands[rank].fetch()))
        except Exception as error:
            arrivals.put((rank, error))

    good = count_good(answers)
    while True:
        lively = sum(not errands[rank].is_slow(start) for rank, start in waiting.items())
        while begun < required or (begun < len(errands) and good + lively < want):
            waiting[begun] = time.monotonic()
            # A daemon, so that a host which was given up cannot hold the process open.
            threading.Thread(target=run, args=(begun,), daemon=True).start()
            begun, lively = begun + 1, lively + 1
        if not waiting or (not lively and good >= least):
            return [answers.get(rank) for rank in range(begun)]
        try:
            rank, answer = arrivals.get(timeout=POLL_SECONDS)
        except Empty:
            continue
        if isinstance(answer, Exception):
            raise answer
        del waiting[rank]
        answers[rank] = answer
        good = count_good(answers)
