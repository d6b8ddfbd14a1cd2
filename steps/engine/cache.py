"""Keeps cache/ and the records in step."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from steps.base.files import digest, fingerprint
from steps.engine.assess import Assessment, assess, with_pins
from steps.engine.cache_files import CacheFiles, Notify
from steps.engine.recovery import recover
from steps.engine.result_file import result_file
from steps.engine.stage import Graph, Stage
from steps.engine.store import Store
from steps.engine.store.records import Overrides, Records, StageResult


class Cache:
    def __init__(self, folder: Path, store: Store, graph: Graph, notify: Notify | None) -> None:
        self.store = store
        self.graph = graph
        self.records = Records(store)
        self.targets = CacheFiles(folder, self.records, notify)
        self.assess = partial(assess, self.records, graph)

    def adopt_edits(self, slug: str) -> None:
        with self.store.transaction():
            if not (self.targets.cache / slug).exists():
                return
            if recover(self.targets, self.graph, slug):
                self.targets.notify(
                    slug, "its files in cache/ are newer than the store, and are kept"
                )
            self.targets.adopt_edits(slug, *self.graph.stages)

    def clean(self, slug: str, stages: Sequence[Stage], dry_run: bool) -> dict[str, bool]:
        """By name: whether a file is removed. One that is edited or pinned stays."""
        with self.store.transaction():
            self.adopt_edits(slug)
            return self.targets.clean(slug, stages, dry_run)

    def restore(self, slug: str, names: Iterable[str]) -> dict[str, str]:
        """Writes these stages' recorded files. Call in the transaction that adopted the edits.

        Returns the files' digests, or none if it could only announce them: commit, and call again.
        """
        stages = [self.graph.by_name[name] for name in names]
        results = (self.records.latest(slug, stage.name) for stage in stages)
        files = {name: blob for each in results if each for name, blob in each.files.items()}
        written = {s.result_file: result_file(self.records, self.graph, slug, s) for s in stages}
        files |= {name: digest(data) for name, data in written.items()}
        known = self.targets.known(slug, *stages)
        if new := {name: blob for name, blob in files.items() if blob not in known.get(name, ())}:
            self.targets.announce(slug, new)
            return {}
        present = self.targets.present(slug)
        for name, blob in files.items():
            is_known = known[name].held == blob
            if not (is_known and name in present and self.targets.read(slug, name)):
                self.targets.write(slug, name, written.get(name) or self.store.blob(blob), is_known)
        self.targets.remove(slug, *known.keys() - files.keys())
        return files

    def recover_after_restore(self, slug: str) -> bool:
        """Whether the article was built after the backup."""
        with self.store.transaction():
            is_newer = recover(self.targets, self.graph, slug, restored=True)
        for stage in self.graph.stages if is_newer else ():
            latest = self.records.latest(slug, stage.name)
            if latest and self.targets.holds(slug, latest.files):
                self.write_result_file(slug, stage)
        return is_newer

    def earlier(self, slug: str, stage: Stage) -> dict[str, StageResult]:
        found = {name: self.records.latest(slug, name) for name in self.graph.ancestors[stage.name]}
        return {name: result for name, result in found.items() if result}

    def in_place(self, slug: str, assessment: Assessment) -> bool:
        if not (assessment.recorded and assessment.stored):
            return False
        if not self.targets.holds(slug, assessment.stored.files):
            return False
        expected = result_file(self.records, self.graph, slug, assessment.stage)
        return self.targets.holds(slug, {assessment.stage.result_file: digest(expected)})

    def place(
        self,
        slug: str,
        assessment: Assessment,
        result: StageResult,
        overrides: Overrides,
        pin: bool,
    ) -> bool:
        """Make a result the stage's own. False, with nothing changed, if a person got in first."""
        stage, key = assessment.stage, assessment.key
        self.targets.announce(slug, result.files)
        with self.store.transaction():
            self.targets.adopt_edits(slug, stage, also=result.files)
            if _about(stage, self.records.overrides(slug)) != _about(stage, overrides):
                return False
            if assessment.stored and self.records.result(slug, stage.name, key) != result:
                return False
            if pin:
                pins = {name: result.files[name] for name in stage.editable}
                self.records.pin(slug, pins)
                result = replace(result, inputs=with_pins(result.inputs, pins))
                key = fingerprint(result.inputs)
            if assessment.decision:
                self.records.set_decision(slug, None)
            if assessment.decision or pin:
                self.records.save_result(slug, stage.name, key, result)
            for notice in stage.on_place(self.records, slug, result) if stage.on_place else ():
                self.targets.notify(slug, notice)
            self._write_files(slug, stage, result.files, assessment.pins)
            if result.failure:
                self.records.update(
                    slug, stage.name, status="failed", key=key, message=result.failure,
                    forgotten=False,
                )  # fmt: skip
            else:
                self.records.update(
                    slug, stage.name, status="completed", key=key, good_key=key, message="",
                    forgotten=False,
                )  # fmt: skip
        self.write_result_file(slug, stage)
        if result.failure:
            self.withdraw_after(slug, stage)
        return True

    def _write_files(
        self, slug: str, stage: Stage, files: dict[str, str], pins: dict[str, str]
    ) -> None:
        if not files:
            return
        for name, blob in files.items():
            # A person may still have their file open, so it is not replaced by its own copy.
            if not (name in pins and self.targets.holds(slug, {name: blob})):
                self.targets.write(slug, name, self.store.blob(blob))
        known = self.targets.known(slug, stage)
        self.targets.remove(slug, *known.keys() - {*files, stage.result_file})
        if stage.editable or not self.graph.after(stage):
            shown = {name: files[name] for name in stage.editable or files}
            self.records.add_version(slug, stage.name, "build", shown)

    def refill(self, slug: str, stage: Stage) -> None:
        """For a stage that cannot finish: bring back the deleted files that a person works on."""
        with self.store.transaction():
            for name, blob in self.records.standing_files(slug, stage).items():
                if stage.editable and self.targets.read(slug, name) is None:
                    self.targets.write(slug, name, self.store.blob(blob))

    def mark(self, slug: str, stage: Stage, **changes: Any) -> None:
        self.records.update(slug, stage.name, **changes)
        self.write_result_file(slug, stage)

    def write_result_file(self, slug: str, stage: Stage) -> None:
        data = result_file(self.records, self.graph, slug, stage)
        files = {stage.result_file: digest(data)}
        if self.targets.holds(slug, files):
            return
        self.targets.announce(slug, files)
        with self.store.transaction():
            self.targets.write(slug, stage.result_file, data)

    def withdraw_after(self, slug: str, failed: Stage) -> None:
        """Nothing derived from an earlier success may pass for the failed article."""
        for stage in self.graph.after(failed):
            if not stage.editable:
                with self.store.transaction():
                    self.targets.adopt_edits(slug, stage)
                    known = self.targets.known(slug, stage)
                    self.targets.remove(slug, *known.keys() - {stage.result_file})
            if self.records.record(slug, stage.name).status != "pending":
                self.records.update(slug, stage.name, status="pending", message="")
            self.write_result_file(slug, stage)


def _about(stage: Stage, overrides: Overrides) -> tuple[object, ...]:
    decision = overrides.decision_for(stage)
    return (
        [overrides.pins.get(name) for name in stage.editable],
        decision,
        overrides.takes.get(stage.take or ""),
    )
