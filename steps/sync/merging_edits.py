"""Two people's edits and decisions on one article, each made without sight of the other's."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from steps.base.errors import InputError
from steps.base.filenames import CONTENT
from steps.engine.cache import Cache
from steps.engine.stage import Stage
from steps.engine.store import sharing
from steps.engine.store.change_log import CONFLICT, MERGED
from steps.engine.store.conflicts import note_conflict
from steps.engine.store.sharing import SharedRow
from steps.graph import QUALITY_CHECK
from steps.sync.merging import Sides

Files = dict[str, str]  # Name to blob.


class EditMerger:
    def __init__(
        self, cache: Cache, rows: Sequence[SharedRow], bases: Mapping[tuple[str, str], str | None]
    ) -> None:
        """Make it before the rows are taken in."""
        self._cache, self._rows = cache, rows
        self.notices: list[str] = []
        self._shared_records = {
            json.loads(key)[0]: bases.get(
                ("records", key), sharing.value_of(cache.store, "records", key)
            )
            for table, key in bases
            if table == "pins"
        }

    def pins(self, slug: str, sides: Sides) -> dict[str, list[str]] | None:
        merged: Files = {}
        for stage in self._cache.graph.stages:
            own = (
                {name: side[name][0] for name in stage.editable if name in (side or ())}
                for side in sides
            )
            merged |= Sides(*own).merged(lambda files: self._files(slug, stage, files))  # noqa: B023
        return {name: [blob] for name, blob in sorted(merged.items())} or None

    def _files(self, slug: str, stage: Stage, pinned: Sides) -> Files:
        """An edit outweighs an unpinning, and a pin that only holds what was there."""
        ours: Files = pinned.ours
        theirs: Files = pinned.theirs
        if not (ours and theirs) or self._have_they_had(slug, stage, ours):
            return theirs or ours
        base = pinned.base or self._generated(slug, stage)
        if base in (ours, theirs):
            return theirs if base == ours else ours
        if stage.name == QUALITY_CHECK.name and base:
            with suppress(InputError):  # A text that cannot be read is kept whole.
                return self._text(slug, Sides(base, ours, theirs))
        return self._conflict(slug, stage, ours, theirs, "")

    def _have_they_had(self, slug: str, stage: Stage, files: Files) -> bool:
        """Then ours is an older step of theirs, as when this store is from a backup."""
        key = [slug, stage.name, json.dumps(files, sort_keys=True)]
        return any(
            row.table == "versions" and key[2][-34:-2] in row.key and json.loads(row.key) == key
            for row in self._rows
        )

    def _generated(self, slug: str, stage: Stage) -> Files:
        """What both had before either pinned it."""
        record = json.loads(self._shared_records[slug] or "{}").get(stage.name)
        result = record and self._cache.records.result(slug, stage.name, record[1])
        return {n: result.files[n] for n in stage.editable if n in result.files} if result else {}

    def _text(self, slug: str, files: Sides) -> Files:
        from steps.content.markdown.text_files import files_of, text_in, tidied
        from steps.content.merge import merge

        store, records = self._cache.store, self._cache.records
        base, ours, theirs = (
            tidied(text_in({name: store.blob(blob) for name, blob in side.items()}, slug))
            for side in files
        )
        standing, clashes = merge(base, theirs, ours)  # Where they clash, it has their side.
        placed: Files = files.theirs if standing == theirs else files.ours
        if standing not in (ours, theirs):
            placed = records.save_files(files_of(standing))
        if not clashes:
            records.add_version(slug, QUALITY_CHECK.name, MERGED, placed)
            self.notices.append(f"{slug}: your edit is merged with one from another machine.")
            return placed
        other = records.save_files(files_of(merge(base, ours, theirs).article))
        parts = "; ".join(f"“{' '.join(c.base.split())[:60]}”" for c in clashes[:3])
        return self._conflict(slug, QUALITY_CHECK, other, placed, f"Both changed {parts}.")

    def _conflict(self, slug: str, stage: Stage, other: Files, placed: Files, why: str) -> Files:
        records = self._cache.records
        records.add_version(slug, stage.name, CONFLICT, other, note=why)
        records.add_version(slug, stage.name, MERGED, placed)
        note_conflict(records.store, slug, stage.name, other)
        return placed

    def approval(self, slug: str, sides: Sides) -> Any:
        """Of two, the one for the text that stands. A withdrawal holds for the text it was of."""
        base, ours, theirs = sides
        if not (ours and theirs):
            given = ours or theirs
            return None if given["files"] == base["files"] else given
        text = self._cache.records.overrides(slug).pins.get(CONTENT)
        return max(theirs, ours, key=lambda approval: approval["files"][CONTENT] == text)

    def decision(self, slug: str, sides: Sides) -> Any:
        if sides.ours and sides.theirs:
            self.notices.append(
                f"{slug}: a decision from another machine comes before yours, which is in the "
                "history. Make it again after the next build."
            )
        return sides.theirs or sides.ours
