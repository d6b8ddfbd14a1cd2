"""Which articles may be stale, found without loading a single stage."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from steps import __version__
from steps.base.filenames import IMAGES
from steps.base.files import digest, fingerprint
from steps.base.slow_work import counted
from steps.build.bank_changes import BankChanges
from steps.engine.stage import Recipe
from steps.engine.stamps import describe_file, stamp_folder, stamp_listed
from steps.engine.store.targets import Stamp, save_stamp, stamps_of
from steps.graph import MODULES, PAGES
from steps.workspace import Workspace
from steps.workspace.row import Row

UNBUILT = {"budget", "build", "publish", "remote"}  # No artifact depends on these settings.
Recipes = Mapping[str, Recipe]


class Freshness:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shared = fingerprint(
            [
                __version__,
                list(MODULES),
                workspace.settings.model_dump_json(exclude_unset=True, exclude=UNBUILT),
                stamp_folder(f"{workspace.root}/{IMAGES}")[1],
            ]
        )
        prompts = {f"prompts/{name}": digest(data) for name, data in workspace.prompt_files.items()}
        self._prompts, self._bank = fingerprint(prompts), workspace.bank_digest
        self._digested = {*prompts, *workspace.bank_files}
        self._described: dict[str, str] = {}  # Each file is looked at once, before it is read.
        self.bank_changes = BankChanges(workspace)
        # By slug: the stamps that `doubtful` found to hold but for the prompts and maybe the bank.
        self.before_prompt_edit: dict[str, Stamp] = {}

    def _name(self, path: Path) -> str:
        return str(path).removeprefix(f"{self._workspace.root}{os.sep}").replace(os.sep, "/")

    def _declared(self, recipes: Recipes) -> list[str]:
        """A prompt or a file of the bank counts only if it is also one of the row's sources."""
        declared = ((stage, self._name(path)) for stage in recipes for path in recipes[stage].files)
        return sorted(
            {name for stage, name in declared if stage == PAGES.name or name not in self._digested}
        )

    def _describe(self, name: str) -> str:
        if name not in self._described:
            self._described[name] = describe_file(self._workspace.root / name)
        return self._described[name]

    def watching(self, make: Callable[[], Recipes]) -> Recipes:
        """Recipes made after their files were looked at, so that no stamp can hide an edit."""
        while True:
            recipes = make()
            if not (unseen := set(self._declared(recipes)) - self._described.keys()):
                return recipes
            for name in unseen:
                self._describe(name)

    def stamp(self, row: Row, recipes: Recipes) -> Stamp:
        files = "\n".join(self._declared(recipes))
        listing, folder = stamp_folder(f"{self._workspace.cache}/{row.slug}")
        return Stamp(self._digest(row, files, folder), files, listing, self._prompts, self._bank)

    def _digest(self, row: Row, files: str, folder: str) -> str:
        workspace, slug = self._workspace, row.slug
        described = [self._describe(name) for name in files.split("\n") if name]
        resaved, live = workspace.built_cells.in_file.get(slug), workspace.live_pages.get(slug)
        inputs = f"{self._shared}{row!r}{resaved}{live}{described}"
        return digest(inputs.encode(errors="replace")) + folder

    def but_for_folder(self, row: Row) -> Stamp | None:
        """The saved stamp, if it holds for all that is outside the article's folder."""
        last = stamps_of(self._workspace.store, [row.slug]).get(row.slug)
        if not last or (last.prompts, last.bank) != (self._prompts, self._bank):
            return None
        return last if last.digest.startswith(self._digest(row, last.files, "")) else None

    def with_folder(self, row: Row, last: Stamp) -> Stamp:
        listing, folder = stamp_folder(f"{self._workspace.cache}/{row.slug}")
        return last._replace(digest=self._digest(row, last.files, folder), listing=listing)

    def doubtful(self, rows: Iterable[Row]) -> list[Row]:
        rows = list(rows)
        saved = stamps_of(self._workspace.store, [row.slug for row in rows])
        looked_at = counted("Looking for changes", rows)
        return [row for row in looked_at if not self._is_current(row, saved.get(row.slug))]

    def _is_current(self, row: Row, last: Stamp | None) -> bool:
        if not last:
            return False
        folder = stamp_listed(f"{self._workspace.cache}/{row.slug}", last.listing)
        if last.digest != self._digest(row, last.files, folder):
            return False
        if last.prompts != self._prompts:
            self.before_prompt_edit[row.slug] = last
            return False
        return last.bank == self._bank or self.bank_changes.leave_alone(row, last)

    def save(self, slug: str, stamped: Stamp) -> None:
        links = self.bank_changes.options(self._workspace.row(slug))
        save_stamp(self._workspace.store, slug, stamped._replace(links=links))
