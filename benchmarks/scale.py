"""Every command at several sizes, and the no-op build beside plain doit and ninja.

python -m benchmarks.scale [--sizes 100 --sizes 1000]
"""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.measure import measure
from benchmarks.workspaces import cloned_site
from steps.graph import build_graph
from steps.workspace import Workspace

BIN = Path(sys.executable).parent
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


def commands(site, articles):
    def run(line, runs=1):
        program, *arguments = line.split()
        return measure([BIN / program, *arguments], site.root, site.env, runs)

    run("doit")
    for line in ("doit", "doit run article:coffee-topic-7"):
        yield f"`{line}`, nothing to do", run(line, runs=5)
    yield from rivals(site.root)
    for line in ("pseo plan", "pseo status", "pseo costs", "pseo cluster", "pseo links report"):
        yield f"`{line}`", run(line)
    prompt = site.read("prompts/write.md")
    site.append("prompts/write.md", "Be brief.")
    yield "`pseo plan` after a prompt edit", run("pseo plan")
    site.write("prompts/write.md", prompt)
    site.write("linkbank/a.csv", "url,title,anchors\nhttps://example.com/a/,Filters,paper filter\n")
    yield "`pseo status` after a bank edit", run("pseo status")
    yield "`doit`, relinking after it", run("doit")
    yield "`pseo publish`, static", run("pseo publish --status completed --to staging --yes")
    site.write(
        "export.csv", "Keyword,Volume\n" + "".join(f"tea {n},{n}\n" for n in range(articles))
    )
    yield "`pseo import`", run("pseo import export.csv")
    yield "`doit clean`", run("doit clean")
    yield "`doit`, restoring after it", run("doit")


@click.command()
@click.option("--sizes", multiple=True, default=(10, 100, 1000, 10_000))
def main(sizes):
    table = {}
    for articles in sizes:
        with tempfile.TemporaryDirectory() as folder:
            for name, took in commands(cloned_site(Path(folder) / "site", articles), articles):
                table.setdefault(name, []).append(f"{took.seconds:.2f} s, {took.megabytes:.0f} MB")
                print(articles, name, took, file=sys.stderr)
    print(f"| Articles | {' | '.join(f'{size:,}' for size in sizes)} |\n|---{'|---' * len(sizes)}|")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells)} |")
    bare = measure([sys.executable, "-c", "import click"], ".", runs=20).seconds
    helped = measure([BIN / "pseo", "--help"], ".", runs=20).seconds
    print(f"\n`pseo --help`: {helped * 1000:.0f} ms; importing click alone: {bare * 1000:.0f} ms.")


if __name__ == "__main__":
    main()
