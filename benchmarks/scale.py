"""Every command at several sizes, and the no-op build beside plain doit and ninja.

python -m benchmarks.scale [--sizes 100 --sizes 1000] [--only clean] [--workspaces FOLDER]
    [--old CHECKOUT [--old-venv FOLDER]]

CHECKOUT is release 0.1.0. It makes its own workspace, and then gets the same edits and commands.
The workspaces in FOLDER are made once, and each run works on a copy. Delete them to have new ones.
"""

import re
import shutil
import sys
from functools import partial
from pathlib import Path

import click

from benchmarks.live_site import put_live
from benchmarks.measure import measure
from benchmarks.workspaces import THIS, Checkout, copied_site
from steps.graph import build_graph
from steps.workspace import Workspace

BIN = THIS.bin
RARE = "descaling tablets"  # One article in a hundred is given this phrase.
PLAIN_DODO = """
from pathlib import Path
STAGES = {stages!r}
def task_stage():
    for folder in sorted(map(str, Path("cache").iterdir())):
        for name, reads, writes in STAGES:
            yield dict(basename=name, name=folder, actions=[lambda: None],
                       file_dep=["keywords.csv", *(f"{{folder}}/{{file}}" for file in reads)],
                       targets=[f"{{folder}}/{{file}}" for file in writes])
"""


def rivals(root):
    """The same targets and dependencies, in stock doit and in ninja."""
    stages = [
        (
            stage.name,
            [name for name in stage.reads if name[-1] != "/"],
            [name for name in (*stage.writes, stage.result_file) if name[-1] != "/"],
        )
        for stage in build_graph(Workspace(root).settings).stages
    ]
    (folder := root / "plain").mkdir()
    for name in ("cache", "keywords.csv"):
        (folder / name).symlink_to(root / name)
    (folder / "dodo.py").write_text(PLAIN_DODO.format(stages=stages))
    commands = {"plain doit, nothing to do": [BIN / "doit"]}
    if shutil.which("ninja"):
        edges = (
            f"build {' '.join(f'cache/{slug}/{n}' for n in writes)}: keep "
            f"keywords.csv {' '.join(f'cache/{slug}/{n}' for n in reads)}\n"
            for slug in (path.name for path in (root / "cache").iterdir())
            for _, reads, writes in stages
        )
        (folder / "build.ninja").write_text(
            "rule keep\n  command = :\n  restat = 1\n" + "".join(edges)
        )
        commands["ninja, nothing to do"] = ["ninja"]
    for name, command in commands.items():
        measure(command, folder)
        yield name, measure(command, folder, runs=2)
    shutil.rmtree(folder)


def idle(site, run, articles):
    for line in ("doit", "doit run article:coffee-topic-7"):
        yield f"`{line}`, nothing to do", run(line, runs=5)


def peers(site, run, articles):
    return rivals(site.root)


def reports(site, run, articles):
    for line in ("pseo plan", "pseo status", "pseo costs", "pseo cluster", "pseo links report"):
        yield f"`{line}`", run(line)


def prompt(site, run, articles):
    before = site.read("prompts/write.md")
    site.append("prompts/write.md", "Be brief.")
    yield "`pseo plan` after a prompt edit", run("pseo plan")
    site.write("prompts/write.md", before)


def _bank_page(site, run, name, phrase, share, expected):
    url = f"https://example.com/{name}/"
    site.write(f"linkbank/{name}.csv", f"url,title,anchors\n{url},{phrase.title()},{phrase}\n")
    yield f"`pseo status` after a bank page that suits {share}", run("pseo status")
    yield f"`doit`, linking {share} to it", run("doit")
    texts = site.root.glob("cache/*/linked-article-content.md")
    linked = sum(f"]({url})" in path.read_text("utf-8") for path in texts)
    assert linked == expected, f"{linked} articles link to {url}, and {expected} should"


def _passage(site, number):
    """An article's file, and a sentence from the middle of it."""
    path = f"cache/coffee-topic-{number}/article-content.md"
    sentences = re.findall(r"(?<=\. )[A-Z][a-z ]+\.", site.read(path))
    return path, sentences[len(sentences) // 2]


def bank(site, run, articles):
    for number in (chosen := range(1, articles, 100)):
        path, sentence = _passage(site, number)
        site.replace(path, sentence, f"{sentence} Keep some {RARE} near the machine.")
    run("doit")
    yield from _bank_page(site, run, "rare", RARE, "1%", len(chosen))


def bank_all(site, run, articles):
    path, sentence = _passage(site, 0)
    phrase = re.search(r" (\w{5,} \w{5,}) ", site.read(path).partition(sentence)[2])[1]
    return _bank_page(site, run, "common", phrase, "all", articles)


def publish(site, run, articles):
    """The last article is new to the site, so it moves the others along every list."""
    line = "pseo publish --to staging --yes"
    yield "`pseo publish`, static, all", run(f"{line} --status completed --limit {articles - 1}")
    yield "`pseo publish`, static, one more", run(f"{line} coffee-topic-{articles - 1}")


def live(site, run, articles):
    """A live release also looks for the pages that could link to the new one."""
    site.configure(publish={"live": {"kind": "static"}})
    *others, last = (workspace := Workspace(site.root)).rows
    put_live(workspace, others)
    workspace.store.close()
    run(f"pseo approve {last.slug}")
    line = f"pseo publish {last.slug} --to live --yes --force"  # It is a copy of the others.
    yield "`pseo publish`, static and live, one more", run(line)


def clean(site, run, articles):
    yield "`doit clean`", run("doit clean")
    yield "`doit`, restoring after it", run("doit")


def keywords(site, run, articles):
    rows = "".join(f"tea {n},{n}\n" for n in range(articles))
    site.write("export.csv", f"Keyword,Volume\n{rows}")
    yield "`pseo import`", run("pseo import export.csv")


SCENARIOS = {
    each.__name__: each
    for each in (idle, peers, reports, prompt, bank, bank_all, publish, clean, live, keywords)
}


def _run(site, checkout, line, runs=1):
    program, *arguments = line.split()
    return measure([checkout.bin / program, *arguments], site.root, site.env, runs)


def figures(checkout, articles, kept, only):
    with copied_site(articles, kept, checkout) as site:
        run = partial(_run, site, checkout)
        for name, scenario in SCENARIOS.items():
            if name in only and (checkout is THIS or scenario not in (peers, live)):
                run("doit")  # Each starts with everything built and stamped.
                yield from scenario(site, run, articles)
        assert not site.standin.requests, "something was bought"


@click.command(help=__doc__)
@click.option("--sizes", multiple=True, default=(10, 100, 1000, 10_000))
@click.option("--only", multiple=True, type=click.Choice([*SCENARIOS]), default=[*SCENARIOS])
@click.option("--workspaces", type=Path)
@click.option("--old", type=Path)
@click.option("--old-venv", type=Path, help="By default, the checkout's .venv.")
def main(sizes, only, workspaces, old, old_venv):
    checkouts = {"": THIS}
    if old:
        checkouts[", 0.1.0"] = Checkout("old-", old, (old_venv or old / ".venv").resolve() / "bin")
    table = {}
    for articles in sizes:
        for label, checkout in checkouts.items():
            for name, took in figures(checkout, articles, workspaces, only):
                table.setdefault(name, {})[articles, label] = took
                print(f"{articles}{label}", name, took, file=sys.stderr)
    columns = [(size, label) for size in sizes for label in checkouts]
    headings = [f"{size:,}{label}" for size, label in columns] + ["Ratio"] * bool(old)
    print(f"| Articles | {' | '.join(headings)} |\n|---{'|---' * len(headings)}|")
    for name, row in table.items():
        found = [row.get(column) for column in columns]
        cells = [f"{took.seconds:.2f} s, {took.megabytes:.0f} MB" if took else "" for took in found]
        if old:  # At the last size.
            cells.append(f"{found[-2].seconds / found[-1].seconds:.2f}" if found[-1] else "")
        print(f"| {name} | {' | '.join(cells)} |")
    bare = measure([sys.executable, "-c", "import click"], ".", runs=20).seconds
    helped = measure([BIN / "pseo", "--help"], ".", runs=20).seconds
    print(f"\n`pseo --help`: {helped * 1000:.0f} ms; importing click alone: {bare * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
