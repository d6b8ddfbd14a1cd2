"""The editors' commands and the dashboard's pages, on live sites of several sizes.

python -m benchmarks.commands [--sizes 10 --sizes 1000] [--workspaces FOLDER] [--only WORD]
"""

import shlex
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen

import click

from benchmarks import dashboard
from benchmarks.live_site import live_site, search_export
from tests.standin.author import Prose

PSEO = Path(sys.executable).with_name("pseo")
OLD_WORKSPACE = Path(__file__).parents[1] / "tests/upgrade/workspace-0.1.0.tar.xz"
SLOW_SECONDS = 2
POSTS = 30

# In this order. Every tenth article, from coffee-topic-3 on, has a proposal to begin with.
COMMANDS = {
    "`history`": "history coffee-topic-5",
    "`proposals`, one article": "proposals coffee-topic-3",
    "`proposals`, a tenth of the articles": "proposals",
    "`reject`": "reject coffee-topic-3",
    "`revise`": "revise coffee-topic-0 --note 'Add: Taste it first.'",
    "`accept --approve`": "accept coffee-topic-0 --approve --by Benchmark",
    "`unapprove`": "unapprove coffee-topic-0",
    "`try`, one article": "try coffee-topic-6 --set text.model=gpt-6.1-terra",
    "`try`, five of all": "try --set text.model=gpt-6-luna",
    "`ideas`": "ideas 'cold brew' --yes",
    "`pick`": "pick cold-brew-maker-for-camping",
    "`outline`": "outline green-tea",
    "`adopt`, one post": "adopt --from live post-0",
    f"`adopt`, {POSTS - 1} posts in three languages": "adopt --from live --all --yes",
    "`compare`, one post": "compare post-0",
    "`links suggest --from`, one page": "links suggest --from post-0",
    "`links suggest`, to one page": "links suggest coffee-topic-7",
    "`rename`": "rename coffee-topic-8 coffee-topic-eight --yes",
    "`remove --redirect`": "remove coffee-topic-9 --redirect /posts/coffee-topic-7/ --yes",
    "`performance import`, five rows an article": (
        "performance import export.csv --from 2026-02-01 --to 2026-02-28"
    ),
    "`report`": "report",
    "`backup`": "backup ../backup.sqlite",
    "`prompts update`": "prompts update",
}


def add_inputs(site, articles):
    """A row to outline, posts to adopt, an export, and a prompt as release 0.1.0 had it."""
    site.pseo("add", "green tea", "--source", "sources/notes.md")
    site.pseo("approve", "coffee-topic-0")  # Now it is pinned too, and so gets a proposal.
    for number in range(POSTS):
        prose = Prose(number, ("en", "de", "zh")[number % 3])
        parts = (f"## {prose.phrase(4)}\n\n{prose.paragraphs(300)}\n\n" for _ in range(5))
        title = f"{prose.phrase(4)} {number}"
        site.write(f"blog/post-{number}.md", f"---\ntitle: {title}\n---\n{''.join(parts)}")
    site.write("export.csv", search_export(articles).replace(",0,", ",1,"))
    with tarfile.open(OLD_WORKSPACE) as old:
        site.write("prompts/outline.md", old.extractfile("./prompts/outline.md").read())


def timed(site, line):
    """The wall time, with a remark if the command said nothing for its first seconds."""
    start, environment = time.perf_counter(), site.env | {"PYTHONDONTWRITEBYTECODE": ""}
    streams = {"stdin": DEVNULL, "stdout": PIPE, "stderr": STDOUT}
    with Popen([PSEO, *shlex.split(line)], cwd=site.root, env=environment, **streams) as process:
        output, silence = process.stdout.read(1), time.perf_counter() - start
        output += process.stdout.read()
    assert process.returncode == 0, output.decode()
    remark = f", silent for {silence:.1f} s" * (silence > SLOW_SECONDS)
    return f"{time.perf_counter() - start:.2f} s{remark}"


def commands(site, articles, only):
    add_inputs(site, articles)
    yield from ((name, timed(site, line)) for name, line in COMMANDS.items() if only in name)


def print_table(corner, sizes, table):
    print(f"\n| {corner} | {' | '.join(f'{size:,}' for size in sizes)} |")
    print(f"|---{'|---' * len(sizes)}|")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells)} |")


@click.command()
@click.option("--sizes", multiple=True, default=(10, 1000, 10_000))
@click.option("--workspaces", type=Path, help="Keep the workspaces here, for the next run.")
@click.option("--only", default="", help="Only the commands and pages with this in their name.")
def main(sizes, workspaces, only):
    tables = {"Page": {}, "`pseo`": {}}
    with tempfile.TemporaryDirectory() as scratch:
        for articles in sizes:
            with live_site(articles, workspaces or Path(scratch)) as site:
                parts = dashboard.pages(site, only), commands(site, articles, only)
                for table, rows in zip(tables.values(), parts, strict=True):
                    for name, cell in rows:
                        table.setdefault(name, []).append(cell)
                        print(articles, name, cell, file=sys.stderr)
    for corner, table in tables.items():
        print_table(corner, sizes, table)


if __name__ == "__main__":
    main()
