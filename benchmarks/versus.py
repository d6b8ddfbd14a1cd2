"""pseo beside the reference recipe and gpt-researcher, against the same stand-in.

    python -m benchmarks.versus [--pages FOLDER]... [--peer VENV]
    python -m benchmarks.versus [--pages FOLDER]... --throughput 220 [--old VENV]

FOLDER has clusters.json (keyword -> page ids) and pages/ID.html.gz.
"""

import os
import re
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import click

from benchmarks import recipe
from benchmarks.brief import shares_kept
from benchmarks.measure import measure
from benchmarks.peer import Peer
from benchmarks.timed_services import MIX, PASSES, PATHS, TimedServices, path_of, read_pages
from steps.content.markdown import blocks
from steps.workspace import Workspace
from tests.site import Site
from tests.standin import search
from tests.standin.batches import BatchApi
from tests.standin.openai import KEY

JOBS = 64
RECIPE, WHOLE, SECTIONS, BATCH = "recipe", "pseo", "pseo, sections", "pseo, `--batch`"
PEER = "gpt-researcher"
STAGGER_SECONDS = {RECIPE: 3, WHOLE: 2, SECTIONS: 3, PEER: 7}  # So that none waits for a core.
HALF = "half of them faulty"
# What a pipeline adds to the pages' text: ids, the numbers of steps, and lines about a source.
LABELS = re.compile(r"^(?:- S\d+|Source|Title): .*|\[[PS]\d+\]|^[* ]*(?:\[P\d+\] )?\d+\. ", re.M)


class Built(NamedTuple):
    path: str
    calls: int
    micro_usd: float
    seconds: float | None
    shares: list[tuple[int, int]]


def prepare(folder, topics, scale, articles):
    site = Site(folder)
    services = TimedServices(site, topics, scale)
    keywords = [f"{topics[n % len(topics)].keyword} {n}" for n in range(articles)]
    site.keywords(*({"keyword": keyword, "sources": ""} for keyword in keywords))
    site.command_seconds = 900
    return site, services, keywords


def contend(folder, name, topic, scale, peer):
    """One article for each path. Time runs from an article's first search to its last file."""
    site, services, keywords = prepare(folder, [topic], scale, 1 if name == PEER else len(PATHS))
    site.configure(write={"mode": "sections" if name == SECTIONS else "whole"})
    workspace, seconds = Workspace(folder), {}

    def follow_recipe(row):
        recipe.build(workspace, row)
        seconds[row.keyword] = time.time() - services.began[row.keyword]

    if name == PEER:
        vectors = folder.parent / f"{topic.keyword}.json"
        seconds[keywords[0]] = Peer(site, services, keywords[0]).report(peer, vectors)
    elif name == RECIPE:
        with ThreadPoolExecutor(len(PATHS)) as pool:
            list(pool.map(follow_recipe, workspace.rows))
    elif name == BATCH:
        api = BatchApi(site)
        site.pseo("build", "--batch")
        for line in api.lines:
            services.bill(line)
    else:
        site.doit()
        for row in workspace.rows:
            ended = (workspace.folder(row.slug) / "article.json").stat().st_mtime
            seconds[row.keyword] = ended - services.began[row.keyword]
    site.close()
    return lambda: [
        Built(
            path_of(keyword),
            services.calls[keyword],
            services.text_micro_usd[keyword],
            seconds[keyword] * scale if seconds else None,
            shares_kept(topic.sources, material_in(services.writers_prompts[keyword])),
        )
        for keyword in keywords
    ]


def material_in(prompts):
    fenced = (m for p in prompts for m in re.findall(r"<material>\n(.*?)</material>", p, re.S))
    evidence = (text.rpartition("\n## Evidence\n")[2] for text in fenced)
    return [block.text for text in evidence for block in blocks(LABELS.sub("", text))]


def compare(folder, topics, scale, peer):
    os.environ.update(search.ENV | {"OPENAI_API_KEY": KEY})
    running = defaultdict(list)
    with ThreadPoolExecutor(os.cpu_count()) as untimed:
        for number, topic in enumerate(topics):
            for name in [BATCH, PEER] if peer else [BATCH]:  # The peer's run saves its embeddings.
                given = folder / f"untimed {name[:4]} {number}", name, topic, 1e9, peer
                running[name].append(untimed.submit(contend, *given))
    for first_run in running.pop(PEER, ()):
        first_run.result()
    with ThreadPoolExecutor(len(STAGGER_SECONDS) * len(topics)) as timed:
        for name in [RECIPE, WHOLE, SECTIONS, *[PEER] * bool(peer)]:
            for number, topic in enumerate(topics):
                given = folder / f"{name} {number}", name, topic, scale, peer
                running[name].append(timed.submit(contend, *given))
                time.sleep(STAGGER_SECONDS[name])
    names = [name for name in (RECIPE, WHOLE, SECTIONS, BATCH, PEER) if name in running]
    print_tables({name: [b for run in running[name] for b in run.result()()] for name in names})


def mean(built, paths, field):
    """Over topics, and over paths as often as each is named. The peer has only one path."""
    # A random draft may break a rule by chance. It is then left out, being on another path.
    fewest = {b.path: b.calls for b in sorted(built, key=lambda b: -b.calls)}
    kept = [b for b in built if b.calls == fewest[b.path]]
    groups = ([getattr(b, field) for b in kept if b.path == path] for path in paths)
    means = [fmean(group) for group in groups if group and None not in group]
    return fmean(means) if means else None


def cells(built, name, paths):
    (cost, seconds), (recipe_cost, recipe_seconds) = (
        [mean(built[each], paths, field) for field in ("micro_usd", "seconds")]
        for each in (name, RECIPE)
    )
    took = f"{seconds:.0f} | {seconds / recipe_seconds:.2f}" if seconds else " | "
    calls = mean(built[name], paths, "calls")
    return f"{calls:.1f} | ${cost / 1e6:.4f} | {cost / recipe_cost:.2f} | {took}"


def print_tables(built):
    columns = "Text calls | Text cost | of recipe | Seconds | of recipe"
    print(f"| Pipeline | {columns} | Numbers given | Figures with units given |")
    print("|---" * 8 + "|")
    for name, articles in built.items():
        counted = zip(*(article.shares for article in articles), strict=True)
        shares = (fmean(some / of for some, of in counts if of) for counts in counted)
        # What a section's writer gets depends on the outline, which only a real model can make.
        given = " | " if name == SECTIONS else " | ".join(f"{share:.0%}" for share in shares)
        print(f"| {name} | {cells(built, name, MIX)} | {given} |")
    print(f"\n| Draft | Pipeline | {columns} |\n" + "|---" * 7 + "|")
    for label, paths in ({path: (path,) for path in PATHS} | {HALF: (PASSES, *PATHS)}).items():
        for name in (RECIPE, WHOLE, SECTIONS):
            print(f"| {label} | {name} | {cells(built, name, paths)} |")


def throughput(folder, topics, scale, articles, old):
    """The bound keeps every job busy with nothing but waiting for a service."""
    print("| Release | Built | Text calls | CPU an article | Memory | Seconds | Bound |")
    print("|---" * 7 + "|")
    releases = {"this one": sys.executable} | ({"0.1.0": old / "bin" / "python"} if old else {})
    for name, python in releases.items():
        site, services, _ = prepare(folder / name, topics, scale, articles)
        for prompt in (site.root / "prompts").rglob("*.md"):
            prompt.unlink()  # Each release then uses its own.
        site.env.pop("PYTHONPATH", None)
        # 0.1.0 refuses some true claims, so it may not build every article.
        run = measure([python, "-m", "doit", "-n", JOBS], site.root, site.env, check=False)
        built = len(list(site.root.glob("cache/*/article.json")))
        site.close()
        slowest_page, waiting = defaultdict(float), 0
        for request in site.standin.requests:
            if request.kind == "page":
                keyword = request.path.partition("-")[2]
                slowest_page[keyword] = max(slowest_page[keyword], request.seconds)
            elif request.kind != "image":  # A cover is bought while the job waits for text.
                waiting += request.seconds
        bound = (waiting + sum(slowest_page.values())) / scale / JOBS
        cpu = run.cpu_seconds / articles
        print(
            f"| {name} | {built} of {articles} | {services.calls.total()} | {cpu:.3f} s "
            f"| {run.megabytes:.0f} MB | {run.seconds:.0f} | {bound:.0f} |"
        )


FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.option("--pages", "folders", type=FOLDER, multiple=True)
@click.option("--scale", default=1.0, help="How many times faster than modelled services answer.")
@click.option("--peer", type=FOLDER, help="A virtual environment that has gpt-researcher.")
@click.option("--throughput", "articles", type=int, help="Build this many articles instead.")
@click.option("--old", type=FOLDER, help="With --throughput: a virtual environment that has 0.1.0.")
def main(folders, scale, peer, articles, old):
    topics = read_pages(folders)
    with tempfile.TemporaryDirectory() as folder:
        if articles:
            throughput(Path(folder), topics, scale, articles, old)
        else:
            compare(Path(folder), topics, scale, peer)


if __name__ == "__main__":
    main()
