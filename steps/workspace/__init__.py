"""A workspace's files, each read at most once, and only when it is needed."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from steps.base.errors import InputError, did_you_mean
from steps.base.files import digest, fingerprint
from steps.base.inputs import FACTS, ROW_DATA
from steps.base.lazy import cached_property
from steps.base.remedies import Remedy
from steps.base.urls import page_key
from steps.content.model import BankPage, Source
from steps.engine.spending.leases import Leases
from steps.engine.store import Store
from steps.engine.store.releases import ADOPTED
from steps.engine.store.sharing import is_tracked
from steps.settings import Settings, load_settings
from steps.settings.publish import live_name
from steps.settings.rules import Rules, rules_for
from steps.workspace.housekeeping import named_columns, without_housekeeping
from steps.workspace.keywords import read_keywords
from steps.workspace.linkbank import pages_of, read_bank_files
from steps.workspace.own_facts import OwnFacts
from steps.workspace.releases.journal import catch_up
from steps.workspace.releases.posts import bank_page, live_pages
from steps.workspace.releases.redirects import redirects_in
from steps.workspace.resaved_cells import BuiltCells
from steps.workspace.row import Row

if TYPE_CHECKING:
    from steps.workspace.prompts import Prompts
    from steps.workspace.row_prompts import Prompter


def read_prompt_files(folder: Path) -> dict[str, bytes]:
    paths = sorted(folder.rglob("[!.]*.md"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache = root / "cache"
        self.store_path = root / ".pseo" / "store.sqlite"
        self.approving: frozenset[str] = frozenset()  # The slugs whose approval waits for a build.
        self.leases = Leases()  # `steps.sync` puts the remote's in their place.
        self._prompters: dict[str, Prompter] = {}
        self._rules: dict[str, Rules] = {}

    @classmethod
    def find(cls) -> "Workspace":
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / "pseo.toml").is_file():
                return cls(folder)
        raise InputError(
            "There is no pseo.toml here or above. Run `pseo init` to make a workspace."
        )

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.root)

    @cached_property
    def store(self) -> Store:
        store = Store(self.store_path, self.cache)
        if is_tracked(store):
            self.use_remote(store)
        catch_up(store, self.root, lambda: bool(self.settings.remote.url))
        return store

    def use_remote(self, store: Store) -> None:
        def download(names: Collection[str]) -> Iterable[tuple[str, bytes]]:
            from steps.engine.remote import blobs, objects

            return blobs.download(objects.objects_at(self.settings.remote, self.root), names)

        store.download = download if self.settings.remote.url else None

    @cached_property
    def rows(self) -> list[Row]:
        """As stages see them. Commands that change the file read it with `edit_keywords`."""
        return self.as_stages_see(read_keywords(self.root, self.store))

    def as_stages_see(self, rows: list[Row]) -> list[Row]:
        if adopted := self.store.notes(ADOPTED):
            rows = [replace(row, adopted=adopted.get(row.slug, "")) for row in rows]
        named = named_columns(self.prompt_files.values()) if any(r.data for r in rows) else ()
        return [self.built_cells.as_built(without_housekeeping(row, named)) for row in rows]

    @cached_property
    def built_cells(self) -> BuiltCells:
        return BuiltCells(self.store)

    @cached_property
    def _by_slug(self) -> dict[str, Row]:
        return {row.slug: row for row in self.rows}

    def row(self, slug: str) -> Row:
        if slug not in self._by_slug:
            hint = did_you_mean(slug, self._by_slug) or f" {Remedy.SEE_ARTICLES}"
            raise InputError(f"No row in keywords.csv has the slug `{slug}`.{hint}")
        return self._by_slug[slug]

    def folder(self, slug: str) -> Path:
        return self.cache / slug

    @cached_property
    def bank_files(self) -> dict[str, bytes]:
        """Read once, so that the pages are those of the digest, whatever is edited meanwhile."""
        return read_bank_files(self.root)

    @cached_property
    def bank_digest(self) -> str:
        files = map(digest, self.bank_files.values())
        return fingerprint([*files, *self.live_pages.values(), *self._redirects])

    @cached_property
    def bank(self) -> list[BankPage]:
        """linkbank/, then the live articles that it does not list."""
        pages, site_url = pages_of(self.bank_files), self.settings.site.url or ""
        if moved := self.moved_pages:
            pages = [page for page in pages if page_key(page.url, site_url) not in moved]
        listed = {page_key(page.url, site_url) for page in pages}
        rows = self._by_slug if self.live_pages else {}
        live = (
            bank_page(listed, self.language(rows[slug]) if slug in rows else "")
            for slug, listed in self.live_pages.items()
        )
        return pages + [page for page in live if page_key(page.url, site_url) not in listed]

    @cached_property
    def live_pages(self) -> dict[str, str]:
        name = live_name(self.settings.publish)
        return live_pages(self.store, name) if name else {}

    @cached_property
    def _redirects(self) -> dict[str, str]:
        return redirects_in(self.store, live_name(self.settings.publish) or "")

    @cached_property
    def moved_pages(self) -> dict[str, str]:
        """By `page_key`: the live addresses that redirect, and where each leads."""
        return {page_key(old): page_key(new) for old, new in self._redirects.items()}

    def forget_rows(self) -> None:
        """For a command that goes on after it has changed keywords.csv."""
        for name in ("rows", "_by_slug", "built_cells"):
            vars(self).pop(name, None)
        self._prompters.clear()

    def forget_bank(self) -> None:
        """Publishing changes the bank, so it is read again."""
        names = ("live_pages", "_redirects", "bank_files", "bank_digest", "bank", "moved_pages")
        for name in names:
            vars(self).pop(name, None)

    def own_urls(self, row: Row) -> set[str]:
        live = [bank_page(self.live_pages[row.slug]).url] if row.slug in self.live_pages else []
        return {f"{self.settings.site.url or ''}/{row.slug}/", *live}

    @cached_property
    def prompt_files(self) -> dict[str, bytes]:
        return read_prompt_files(self.root / "prompts")

    @cached_property
    def prompts(self) -> "Prompts":
        from steps.workspace.prompts import Prompts  # A build with nothing to do never needs Jinja.

        return Prompts(self.prompt_files)

    def prompter(self, row: Row) -> "Prompter":
        from steps.workspace.row_prompts import Prompter

        if row.slug not in self._prompters:
            self._prompters[row.slug] = Prompter.for_row(self.prompts, row, self.settings.site)
        return self._prompters[row.slug]

    def language(self, row: Row) -> str:
        return row.language or self.settings.site.language

    def country(self, row: Row) -> str:
        return row.country or self.settings.site.country

    def locale_inputs(self, row: Row) -> dict[str, object]:
        return {"column language": self.language(row), "column country": self.country(row)}

    def rules(self, row: Row) -> Rules:
        if row.format not in self._rules:
            settings = self.settings
            self._rules[row.format] = rules_for(settings.rules, settings.formats, row.format)
        return self._rules[row.format]

    def own_facts(self, row: Row) -> OwnFacts:
        return OwnFacts(str(self.prompter(row).variables["facts"]), row.data)

    def own_sources(self, row: Row) -> list[Source]:
        return self.own_facts(row).sources(row.keyword)

    def own_inputs(self, row: Row) -> dict[str, object]:
        return {FACTS: self.own_facts(row).facts, ROW_DATA: row.data_input}
