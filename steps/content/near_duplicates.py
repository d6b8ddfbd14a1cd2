"""Articles that are nearly the same as each other."""

import base64
import hashlib
import operator
import struct
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from steps.content.text.words import folded_words

VERSION = "1:"
SHINGLE = 3  # Words.
BINS, BAND = 128, 3
NEAR = 0.5  # The share of shingles in common from which two articles are near-duplicates.
CROWD = 4  # Articles kept per bucket. Any more are alike, and would only repeat the answer.


def signature(body: str) -> str:
    """A one-permutation MinHash of the text's three-word runs: one hash a run, not 128."""
    tokens = folded_words(body)
    if not tokens:
        return VERSION
    lowest: dict[int, int] = {}
    for start in range(max(1, len(tokens) - SHINGLE + 1)):
        shingle = " ".join(tokens[start : start + SHINGLE]).encode()
        value, place = divmod(
            int.from_bytes(hashlib.blake2b(shingle, digest_size=8).digest()), BINS
        )
        lowest[place] = min(value, lowest.get(place, value))
    # A short text leaves bins empty. Each borrows from the next full one, as any like text would.
    values = [
        next(lowest[at] + step for step in range(BINS) if (at := (place + step) % BINS) in lowest)
        for place in range(BINS)
    ]
    packed = struct.pack(f">{BINS}H", *(value & 0xFFFF for value in values))
    return VERSION + base64.b64encode(packed).decode()


def near_duplicates(signatures: Mapping[str, str]) -> list[tuple[str, str, float]]:
    """Pair each article with one like it, as (first, second, similarity), by name.

    A group of n like articles gives about n pairs, not all n², and each member is in one.
    """
    names = sorted(n for n, s in signatures.items() if s.startswith(VERSION) and s != VERSION)
    sketches = [base64.b64decode(signatures[name].removeprefix(VERSION)) for name in names]
    paired: set[int] = set()
    pairs = []
    for at, met in sorted(_sharing_a_band(sketches).items()):
        for other, _ in Counter(met).most_common(CROWD):
            if at in paired and other in paired:
                continue
            bins = (memoryview(sketches[each]).cast("H") for each in (at, other))
            if (similarity := sum(map(operator.eq, *bins)) / BINS) >= NEAR:
                pairs.append((names[other], names[at], round(similarity, 2)))
                paired.update((other, at))
    return sorted(pairs)


def _sharing_a_band(sketches: Sequence[bytes]) -> dict[int, list[int]]:
    """For each sketch, the earlier ones that it meets in a bucket, as often as it meets them."""
    met: dict[int, list[int]] = defaultdict(list)
    for start in range(0, 2 * (BINS - BAND + 1), 2 * BAND):
        bands = [sketch[start : start + 2 * BAND] for sketch in sketches]
        buckets: dict[bytes, list[int]] = {b: [] for b, n in Counter(bands).items() if n > 1}
        for at, band in enumerate(bands if buckets else ()):
            if (bucket := buckets.get(band)) is not None:
                met[at] += bucket
                if len(bucket) < CROWD:
                    bucket.append(at)
    return met
