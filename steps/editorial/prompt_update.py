"""Brings a workspace's prompts up to this release's, and keeps its finished articles."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from steps.base.files import decode, fingerprint, read_text, write_atomically
from steps.base.sample import SAMPLE
from steps.base.slow_work import counted
from steps.build import locking
from steps.build.planning import open_cache
from steps.engine.cache import Cache
from steps.engine.store.records import Overrides, StageResult
from steps.graph import ANALYSIS, IMAGE, WRITE, recipe
from steps.workspace import Workspace
from steps.workspace.prompts import SITE_FILES
from steps.workspace.released_prompts import RELEASED, wording_digest
from steps.workspace.row import Row


@dataclass(frozen=True)
class PromptUpdate:
    replaced: list[str]
    edited: dict[str, str]  # By name: the difference from this release's wording.
    to_rewrite: list[str]  # Slugs.


def update_prompts(workspace: Workspace, *, rewrite: bool, dry_run: bool) -> PromptUpdate:
    fresh, edited = {}, {}
    for name, ours, theirs in _differing(workspace):
        if wording_digest(theirs) in RELEASED.get(name, ()):
            fresh[name] = ours.encode()
        else:
            labels = f"prompts/{name} (yours)", f"prompts/{name} (pseo's)"
            lines = difflib.unified_diff(
                theirs.splitlines(), ours.splitlines(), *labels, lineterm=""
            )
            edited[name] = "\n".join(lines)
    with locking.locked(workspace):
        cache, rows = open_cache(workspace), workspace.rows
        if fresh and not dry_run:  # It only adds results, so editors need not wait for all of it.
            _keep_results(workspace, cache, fresh)
        with workspace.store.transaction(durable=True, rehearsal=dry_run):
            asked = counted("Asking for new drafts", rows if rewrite else [])
            slugs = [row.slug for row in asked if _ask_for_rewrite(cache, row)]
        # Only now, so that a crash leaves no article stale.
        for name, data in () if dry_run else fresh.items():
            write_atomically(workspace.root / "prompts" / name, data)
    return PromptUpdate(list(fresh), edited, slugs)


def _differing(workspace: Workspace) -> Iterator[tuple[str, str, str]]:
    """A missing file needs nothing, since pseo's own stands in for it."""
    for name, data in workspace.prompt_files.items():
        if name not in SITE_FILES and (path := SAMPLE / "prompts" / name).is_file():
            ours, theirs = read_text(path), decode(data, f"prompts/{name}")
            if wording_digest(ours) != wording_digest(theirs):
                yield name, ours, theirs


def _keep_results(workspace: Workspace, cache: Cache, fresh: Mapping[str, bytes]) -> None:
    """Files each current result under the key that the new prompts give it, too."""
    updated = Workspace(workspace.root)
    vars(updated).update(store=workspace.store, prompt_files=workspace.prompt_files | dict(fresh))
    for row in counted("Keeping finished articles", workspace.rows):
        if not any(cache.records.record(row.slug, stage.name).key for stage in (WRITE, IMAGE)):
            continue
        with workspace.store.transaction(durable=True):
            cache.adopt_edits(row.slug)
            overrides = cache.records.overrides(row.slug)
            _carry_over(cache, row, overrides, workspace, updated)
            if overrides.claimed:  # So that unpinning it later buys nothing either.
                unpinned = overrides._replace(pins={}, decision=None)
                _carry_over(cache, row, unpinned, workspace, updated)


def _carry_over(cache: Cache, row: Row, overrides: Overrides, *versions: Workspace) -> None:
    known: dict[str, StageResult] = {}
    for stage in cache.graph.stages:
        ancestors = cache.graph.ancestors[stage.name]
        # A paid cover reads no file, so it is current even if the draft is stale or failed.
        if stage.reads and not ancestors <= known.keys():
            continue
        earlier = {name: known[name] for name in ancestors & known.keys()}
        old, new = (
            cache.assess(row.slug, stage, recipe(stage, each, row), earlier, overrides)
            for each in versions
        )
        if old.stored and not old.held and (new.held or not new.stored):
            moved = replace(old.stored, inputs=new.inputs)
            cache.records.save_result(row.slug, stage.name, fingerprint(new.inputs), moved)
        if old.stored and not old.stored.failure:
            known[stage.name] = old.stored


def _ask_for_rewrite(cache: Cache, row: Row) -> bool:
    """A new brief and a new draft, for an article that nobody has edited or approved."""
    records, slug = cache.records, row.slug
    cache.adopt_edits(slug)
    pins = records.overrides(slug).claimed
    if row.state != "write" or pins & {*WRITE.held_by} or not records.record(slug, WRITE.name).key:
        return False
    if not pins & {*ANALYSIS.editable} and not cache.graph.by_name[ANALYSIS.name].take:
        records.drop_result(slug, ANALYSIS.name, records.record(slug, ANALYSIS.name).key)
    records.advance_take(slug, "text")
    return True
