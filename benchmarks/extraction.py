"""Score main-text extraction: python -m benchmarks.extraction FOLDER TRUTH.json

FOLDER holds ID.html.gz files in UTF-8. TRUTH.json is {ID: {"page_type": ..., "text": ...}}.
"""

import argparse
import gzip
import json
import re
import time
import zlib
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from steps.content.extraction import extract
from steps.content.markdown import blocks

WORD = re.compile(r"[^\W_]+")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float
    headings: int
    headings_kept: int
    seconds: float


def words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(text.lower()))


def score(html: str, truth: str) -> Score:
    start = time.process_time()
    markdown = extract(html).markdown
    seconds = time.process_time() - start
    expected, found = Counter(words(truth)), Counter(words(markdown))
    shared = (expected & found).total()
    # A heading counts when the page marks it as one and the truth has it as a line.
    marked = {words(node.text()) for node in LexborHTMLParser(html).css("h1,h2,h3,h4,h5,h6")}
    headings = marked & {words(line) for line in truth.splitlines()} - {()}
    kept = {words(block.text) for block in blocks(markdown) if block.kind == "heading"}
    return Score(
        shared / max(1, found.total()),
        shared / max(1, expected.total()),
        2 * shared / max(1, found.total() + expected.total()),
        len(headings),
        len(headings & kept),
        seconds,
    )


def is_held_out(page: str) -> bool:
    """A fixed third of the pages. Look only at the others while changing the rules."""
    return zlib.crc32(page.encode()) % 3 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("truth", type=Path)
    arguments = parser.parse_args()
    groups: dict[str, list[Score]] = defaultdict(list)
    for page, truth in json.loads(arguments.truth.read_bytes()).items():
        html = gzip.decompress((arguments.folder / f"{page}.html.gz").read_bytes()).decode()
        result = score(html, truth["text"])
        for group in (truth["page_type"], "(held out)" if is_held_out(page) else "(tuned on)"):
            groups[group].append(result)
        groups["(all)"].append(result)
    print(f"{'':14} pages     F1      P      R  headings  CPU ms")
    for group, scores in sorted(groups.items()):
        precision, recall, f1, headings, kept, seconds = map(fmean, zip(*scores, strict=True))
        print(
            f"{group:14} {len(scores):5}  {f1:.3f}  {precision:.3f}  {recall:.3f}"
            f"  {kept / headings if headings else 1:8.1%}  {seconds * 1000:6.1f}"
        )


if __name__ == "__main__":
    main()
