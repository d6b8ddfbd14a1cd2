"""The share of the pages' distinct figures that a brief keeps, at what size and CPU cost.

    python -m benchmarks.brief FOLDER [--tokens 10000] [--save DIR]

Figures are counted twice: as runs of digits, which owes nothing to pseo's own reader, and as that
reader finds them, with their units. What the brief leaves out on purpose counts as lost.
"""

import re
import time
from pathlib import Path

import click

from benchmarks.topics import read_topics
from steps.content.brief import brief_file, make_brief
from steps.content.evidence.figures import figures
from steps.content.markdown import blocks
from steps.content.model import Research, Source
from steps.content.text.words import count_tokens


def numbers(lines: list[str]) -> set[object]:
    return {number for line in lines for number in re.findall(r"\d+(?:[.,]\d+)*", line)}


def with_units(lines: list[str]) -> set[object]:
    return {(f.values, f.unit, f.size) for line in lines for f in figures(line, "en")}


def shares_kept(sources: list[Source], kept: list[str]) -> list[tuple[int, int]]:
    """How many of the sources' figures are in these lines, and of how many, counted both ways."""
    given = [block.text for source in sources for block in blocks(source.text)]
    return [(len(read(given) & read(kept)), len(read(given))) for read in (numbers, with_units)]


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--tokens", default=10_000)
@click.option("--save", type=click.Path(exists=True, path_type=Path), help="Write the briefs here.")
def main(folder: Path, tokens: int, save: Path | None) -> None:
    print("| Keyword | Source tokens | Brief tokens | Numbers | Figures with units | CPU ms |")
    print("|---|---|---|---|---|---|")
    for keyword, sources in read_topics(folder).items():
        start = time.process_time()
        brief = make_brief(keyword, Research(), sources, tokens=tokens)
        text, milliseconds = brief_file(keyword, brief), (time.process_time() - start) * 1000
        # Without the numbers of steps, which the brief adds.
        kept = [
            re.sub(r"^\d+\. ", "", line) for p in brief.passages for line in p.in_full.split("\n")
        ]
        shares = (f"{some / of:.0%} of {of}" for some, of in shares_kept(sources, kept))
        size = sum(count_tokens(source.text) for source in sources)
        print(f"| {keyword}", size, count_tokens(text), *shares, f"{milliseconds:.0f} |", sep=" | ")
        if save:
            (save / f"{keyword}.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
