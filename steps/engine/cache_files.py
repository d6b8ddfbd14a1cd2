"""The files in the cache: writing them, and noticing when a person has changed one."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from steps.base.files import (
    PART_SUFFIX,
    delete_empty_folders,
    delete_files,
    digest,
    write_atomically,
)
from steps.engine.stage import Stage, target_of
from steps.engine.store.records import Decision, Records
from steps.engine.store.targets import FileDigests, digests_of, save_held, save_incoming

Notify = Callable[[str, str], None]  # slug, message
NOTICES, MOST_NOTICES = "notices", 10


class CacheFiles:
    """Every change holds the store's lock, so no process takes another's write for an edit."""

    def __init__(self, cache: Path, records: Records, notify: Notify | None) -> None:
        """With no `notify`, what there is to say about an edit waits for the next build."""
        self.cache = cache
        self.records = records
        self.store = records.store
        self.notify = notify or self._save_notice

    def _save_notice(self, slug: str, message: str) -> None:
        waiting = self.store.note(NOTICES, slug) or []
        self.store.save_note(NOTICES, slug, [*waiting, message][-MOST_NOTICES:])

    def deliver_notices(self, slug: str) -> None:
        if waiting := self.store.note(NOTICES, slug):
            self.store.delete_note(NOTICES, slug)
            for message in dict.fromkeys(waiting):
                self.notify(slug, message)

    def read(self, slug: str, name: str) -> bytes | None:
        """An empty file counts as deleted: it is what a power cut or a full disk leaves."""
        try:
            with open(f"{self.cache}/{slug}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                return file.read() or None
        except FileNotFoundError:
            return None

    def holds(self, slug: str, files: Mapping[str, str]) -> bool:
        return all(digest(self.read(slug, name) or b"") == blob for name, blob in files.items())

    def known(self, slug: str, *stages: Stage) -> dict[str, FileDigests]:
        return _owned(digests_of(self.store, slug), stages)

    def adopt_edits(self, slug: str, *stages: Stage, also: Iterable[str] = ()) -> None:
        """Save every file of these stages that is not as the build left it, and act on it."""
        with self.store.transaction():
            known, edits = digests_of(self.store, slug), {}
            declared = (name for stage in stages for name in stage.writes if name[-1] != "/")
            for name in sorted({*_owned(known, stages), *declared, *also}):
                if (data := self.read(slug, name)) is None:
                    continue
                held, incoming = known.get(name, FileDigests())
                if (found := digest(data)) == held:
                    continue
                save_held(self.store, slug, name, found)
                if found != incoming:
                    edits[name] = self.store.save_blob(data)
            for stage in stages if edits else ():
                own = {name: blob for name, blob in edits.items() if stage.owns(name)}
                if own.keys() & stage.editable:
                    self._pin(slug, stage, own)
                for name, blob in own.items():
                    if name not in stage.editable:
                        self._keep(slug, stage, name, blob)

    def _pin(self, slug: str, stage: Stage, edits: dict[str, str]) -> None:
        latest = self.records.latest(slug, stage.name)
        newest = (latest.files if latest else {}) | self.records.overrides(slug).pins | edits
        files = {name: newest[name] for name in stage.editable if name in newest}
        self.records.pin(slug, files)
        self.records.add_version(slug, stage.name, "edit", files)
        edited = " and ".join(name for name in stage.editable if name in edits)
        message = f"your edit of {edited} is adopted and pinned"
        if later := sorted(
            self.records.overrides(slug).pins.keys() & {*stage.held_by} - files.keys()
        ):
            message += f", but has no effect while {later[0]} is pinned; see `pseo reset --help`"
        self.notify(slug, message)

    def _keep(self, slug: str, stage: Stage, name: str, blob: str) -> None:
        version = self.records.add_version(slug, stage.name, "edit", {name: blob})
        saved = f"your edit is saved as version {version} in `pseo history {slug}`"
        key = self.records.record(slug, stage.name).key
        latest = self.records.result(slug, stage.name, key)
        if not (stage.decision_file and name == stage.decision_file.name and key and latest):
            self.notify(slug, f"{name} is generated, so {saved}. {stage.edit_instead}".strip())
            return
        kind = stage.decision_file.classify(self.store.blob(blob), latest)
        self.records.set_decision(
            slug, None if kind in ("note", "outdated") else Decision(name, blob, kind)
        )
        if kind == "note":
            generated = {name: latest.files[name]} if name in latest.files else {}
            annotated = replace(
                latest,
                files=latest.files | {name: blob},
                before_notes=latest.before_notes or generated,
            )
            self.records.save_result(slug, stage.name, key, annotated)
            self.notify(slug, f"your edit of {name} is kept as a note. {stage.decision_file.hint}")
        elif kind == "outdated":
            self.notify(slug, f"{name} is about an earlier text and was not used; {saved}")

    def announce(self, slug: str, files: Mapping[str, str]) -> None:
        """Record digests before `write`, in a transaction of their own."""
        save_incoming(self.store, slug, files)

    def write(self, slug: str, name: str, data: bytes, is_known: bool = False) -> None:
        """`is_known` if its digest is on record already, as that of a deleted file is."""
        write_atomically(f"{self.cache}/{slug}/{name}", data)
        if not is_known:
            save_held(self.store, slug, name, digest(data))

    def remove(self, slug: str, *names: str) -> None:
        """The digest stays on record, so a file that is put back is not taken for an edit."""
        delete_files([f"{self.cache}/{slug}/{name}" for name in names])
        folders = {name.rpartition("/")[0] for name in names if "/" in name}
        delete_empty_folders([f"{self.cache}/{slug}/{folder}" for folder in folders])

    def clean(self, slug: str, stages: Sequence[Stage], dry_run: bool) -> dict[str, bool]:
        """By name: whether a file is removed, as an edited one is not. Adopt the edits first."""
        pins, present = self.records.overrides(slug).pins, self.present(slug)
        results = (self.records.latest(slug, stage.name) for stage in stages)
        built = {name: blob for each in results if each for name, blob in each.files.items()}
        goes = {
            name: name not in pins and built.get(name, held) == held
            for name, (held, _) in self.known(slug, *stages).items()
            if name in present
        }
        if not dry_run:
            names = (*filter(goes.get, goes), *filter(_is_part, present))
            delete_files([f"{self.cache}/{slug}/{name}" for name in names])
        return goes

    def remove_empty_folders(self, slugs: Sequence[str], stages: Sequence[Stage]) -> None:
        """After `clean`. For many articles at once, which is quicker."""
        inner = [name for stage in stages for name in stage.writes if name.endswith("/")]
        with self.store.transaction():
            for names in (inner, [""]):
                delete_empty_folders([f"{self.cache}/{s}/{name}" for s in slugs for name in names])

    def sweep(self, slug: str) -> None:
        """Delete the half-written files of a killed build."""
        with self.store.transaction():
            self.remove(slug, *filter(_is_part, self.present(slug)))

    def present(self, slug: str, inside: str = "") -> set[str]:
        names: set[str] = set()
        with suppress(OSError), os.scandir(f"{self.cache}/{slug}/{inside}") as entries:
            for entry in entries:
                name, is_folder = inside + entry.name, entry.is_dir(follow_symlinks=False)
                names |= self.present(slug, f"{name}/") if is_folder else {name}
        return names


def _owned(known: dict[str, FileDigests], stages: Sequence[Stage]) -> dict[str, FileDigests]:
    owned = {name for stage in stages for name in (*stage.writes, stage.result_file)}
    return {name: each for name, each in known.items() if target_of(name) in owned}


def _is_part(name: str) -> bool:
    return name.endswith(PART_SUFFIX)
