"""Large finished workspaces, made without writing every article."""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from steps.base import filenames
from steps.base.files import to_json
from steps.build.freshness import Freshness
from steps.build.planning import recipes
from steps.build.session import Build
from steps.content.near_duplicates import signature
from steps.engine.details import StageDetails
from steps.engine.plan import Plan
from steps.engine.stage import Outcome
from steps.workspace import Workspace
from tests.site import Site

COPY_LEDGER = """
INSERT INTO ledger (request, slug, stage, purpose, round, attempt, provider, model, state, start,
  "end", reserved_micro_usd, micro_usd, units, input_tokens, output_tokens, prompt, reply)
SELECT request || ?1, ?1, stage, purpose, round,
  (SELECT max(id) FROM attempts a WHERE a.slug = ?1 AND a.stage = l.stage), provider, model, state,
  strftime('%Y-%m-%dT%H:%M:%f+00:00', start, ?2), strftime('%Y-%m-%dT%H:%M:%f+00:00', "end", ?2),
  reserved_micro_usd, micro_usd, units, input_tokens, output_tokens, prompt, reply
FROM ledger l WHERE slug = ?3 AND stage = ?4
"""
CLONE = """
import pathlib, sys
from benchmarks.workspaces import cloned_site
cloned_site(pathlib.Path(sys.argv[1]), int(sys.argv[2])).close()
"""


class Checkout(NamedTuple):
    """A release's code, and the folder of its programs."""

    prefix: str = ""  # Of the names of its workspaces.
    root: Path = Path(__file__).parents[1]
    bin: Path = Path(sys.executable).parent


THIS = Checkout()


@contextmanager
def copied_site(articles, kept=None, checkout=THIS):
    """A scratch copy of the workspace in the folder `kept`, where it is first made if need be."""
    with tempfile.TemporaryDirectory() as scratch, closing(Site(Path(scratch, "site"))) as site:
        original = Path(kept or scratch).resolve() / f"{checkout.prefix}{articles}"
        if not original.exists():
            original.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=original.parent) as unfinished:
                made = Path(unfinished, "site")
                command = [checkout.bin / "python", "-c", CLONE, made, str(articles)]
                subprocess.run(command, cwd=checkout.root, check=True)
                made.rename(original)
        shutil.rmtree(site.root)
        subprocess.run([*(["cp", "-a"] if kept else ["mv"]), original, site.root], check=True)
        site.configure()  # This stand-in has another address.
        yield site


def cloned_site(folder, articles):
    """One article is really built. The engine then stores its files under every other row.

    Only linking really runs for each, as it keeps what a change to the bank is judged by.
    """
    site = Site(folder)
    rows = [
        {"keyword": f"coffee topic {n}", "pillar": f"Pillar {n % 7}", "cluster": f"Group {n % 49}"}
        for n in range(articles)
    ]
    site.keywords(*rows)
    site.pseo("build", "--limit", "1")
    workspace = Workspace(folder)
    store, build = workspace.store, Build(workspace, Freshness(workspace), print)
    first, *others = workspace.rows
    model = {}
    for stage in build.cache.graph.stages:
        result = build.cache.records.latest(first.slug, stage.name)
        kind = next((k for k in StageDetails.__subclasses__() if k.stage == stage.name), None)
        model[stage.name] = Outcome(
            {name: store.blob(blob) for name, blob in result.files.items()},
            kind and kind.of(result),
        )

    def copy(outcome, stage, age, run):
        store._query(COPY_LEDGER, [run.slug, f"-{age} days", first.slug, stage])
        return outcome

    del model["internal_linked"]
    for number, row in enumerate(others):
        made = dict(recipes(workspace, build.cache, row))
        for name, outcome in (model | _own_outcomes(model, row)).items():
            made[name] = replace(made[name], action=partial(copy, outcome, name, number % 30))
        build.plans[row.slug] = Plan(row.slug, made)
        with store.transaction():
            for stage in build.cache.graph.stages:
                assert not (failure := build.executor.build(row.slug, stage)), failure
        del build.plans[row.slug]
    store.close()
    return site


def _own_outcomes(model, row):
    document = json.loads(model["article"].files[filenames.ARTICLE])
    document |= {key: getattr(row, key) for key in ("slug", "keyword", "pillar", "cluster")}
    document["title"] = row.keyword.capitalize()
    words = " ".join(map(str, random.Random(row.slug).sample(range(10**6), 300)))
    checked = model["quality_check"]
    return {
        "article": Outcome({filenames.ARTICLE: to_json(document)}),
        "quality_check": replace(
            checked, details=checked.details.model_copy(update={"signature": signature(words)})
        ),
    }
