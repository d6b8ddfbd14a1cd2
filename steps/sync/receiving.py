"""Takes other machines' changes into the store, and into the files in cache/."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

from steps.base.errors import RemoteError
from steps.base.messages import some
from steps.base.slow_work import counted
from steps.engine.cache import Cache
from steps.engine.store import sharing
from steps.engine.store.conflicts import open_conflicts
from steps.engine.store.records import DECISION
from steps.engine.store.releases import MOVED, MOVING_NOTES, THEIR_TAKE_DOWNS, WITHDRAWN
from steps.engine.store.sharing import TABLES, SharedRow
from steps.engine.store.targets import digests_of
from steps.graph import RESEARCH, build_graph
from steps.sync.changed_articles import changed_articles
from steps.sync.merging import Sides, merge_row
from steps.sync.merging_edits import EditMerger
from steps.workspace import Workspace
from steps.workspace.moving import move_records
from steps.workspace.releases.release_status import APPROVED_FILES


class Receiver:
    def __init__(self, workspace: Workspace, say: Callable[[str], None]) -> None:
        self._store, self._say = workspace.store, say
        self._cache = Cache(workspace.cache, self._store, build_graph(workspace.settings), None)
        self.changed: set[str] = set()  # The slugs of the articles that others have changed.
        self.unread: set[str] = set()  # Of those, where a reader of cache/ has missed something.

    @contextmanager
    def receiving(self, rows: Sequence[SharedRow], leased: Collection[str]) -> Iterator[None]:
        """One transaction, which the caller joins. `leased` articles are being built here."""
        store, cache = self._store, self._cache
        rows = sorted(rows, key=lambda row: list(TABLES).index(row.table))
        slugs = changed_articles(store, rows)
        store.fetch(_files_in(rows, set(self._with_folders(slugs))))
        with store.transaction(durable=True):
            self._follow_renames(rows)
            here = self._with_folders(slugs)
            for slug in counted("Looking for your edits", here):
                cache.adopt_edits(slug)
            known = open_conflicts(store, slugs)
            notices = self._take(rows, leased)
            for slug, conflicts in open_conflicts(store, slugs).items():
                if new := [each for each in conflicts if each not in known.get(slug, ())]:
                    notices += [f"{slug}: {each}" for each in new]
                    self.unread.add(slug)
            for slug in slugs:
                cache.records.unstamp(slug)
            yield
            # Removed first: after a crash, an old text left in place would invite a lost update.
            outdated = {slug: self._remove_outdated(slug) for slug in here}
        store.fetch(sharing.current_blobs(store, here))
        for slug, files in outdated.items():
            for name, blob in files.items():
                with suppress(RemoteError), store.transaction():  # A build says what is missing.
                    if cache.targets.read(slug, name) is None:
                        cache.targets.write(slug, name, store.blob(blob))
        self.changed |= slugs
        if replaced := [slug for slug, files in outdated.items() if files.keys() & APPROVED_FILES]:
            notices.append(f"Changed on another machine, and now in cache/: {some(replaced)}.")
            self.unread.update(replaced)
        for notice in notices:
            self._say(notice)

    def _with_folders(self, slugs: Collection[str]) -> list[str]:
        return sorted(slug for slug in slugs if (self._cache.targets.cache / slug).is_dir())

    def _follow_renames(self, rows: Sequence[SharedRow]) -> None:
        """Done here as it was there, so that edits which they have not seen move too."""
        moves = []
        for row in rows:
            if row.table == "notes" and row.value and (key := json.loads(row.key))[0] == MOVED:
                new, when = json.loads(row.value)
                moves += [(when, key[1], new)] * (self._store.note(*key) != [new, when])
        built = self._cache.records.record
        for _, old, new in sorted(moves):
            if built(old, RESEARCH.name).key and not built(new, RESEARCH.name).key:
                self._cache.adopt_edits(old)
                with sharing.receiving(self._store):
                    move_records(self._cache, old, new)
                sharing.rename_unsynced(self._store, old, new, [DECISION, *MOVING_NOTES])

    def _take(self, rows: Sequence[SharedRow], leased: Collection[str]) -> list[str]:
        store, contested = self._store, []
        bases = sharing.unsynced_bases(store)
        edits = EditMerger(self._cache, rows, bases)
        with sharing.receiving(store):
            for row in counted("Taking in the remote's changes", rows):
                is_leased = row.table == "records" and json.loads(row.key)[0] in leased
                if is_leased:  # A build keeps its own place in an article.
                    sharing.note_remote_value(store, row)
                elif (row.table, row.key) in bases:
                    contested.append(row)
                else:
                    sharing.put_row(store, row)
        for row in contested:
            ours = sharing.value_of(store, row.table, row.key)
            sides = Sides(bases[row.table, row.key], ours, row.value)
            if (merged := merge_row(row, sides, edits)) != ours:
                sharing.put_row(store, row._replace(value=merged))
            sharing.note_remote_value(store, row)
        for row in rows:
            if row.table == "notes" and row.key.startswith(f'["{WITHDRAWN}",'):
                environments = list(json.loads(row.value or "{}"))
                store.save_note(THEIR_TAKE_DOWNS, json.loads(row.key)[1], environments)
        return edits.notices

    def _remove_outdated(self, slug: str) -> dict[str, str]:
        """The files that people read or edit, where the store has another version: its blob."""
        cache, outdated = self._cache, {}
        known = digests_of(self._store, slug)
        for stage in cache.graph.stages:
            files = cache.records.standing_files(slug, stage)
            for name in (name for name in stage.writes if name in files and name in known):
                held = known[name].held or ""
                if held != files[name] and cache.targets.holds(slug, {name: held}):
                    cache.targets.remove(slug, name)
                    outdated[name] = files[name]
        cache.targets.announce(slug, outdated)
        return outdated


def _files_in(rows: Sequence[SharedRow], slugs: Collection[str]) -> Iterator[str]:
    """The pinned files that a merge would read, so that it need not wait for them one by one."""
    for row in rows:
        if row.table == "pins" and row.value and json.loads(row.key)[0] in slugs:
            yield from (blob for (blob,) in json.loads(row.value).values())
