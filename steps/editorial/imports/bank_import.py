"""Fills the link bank from a site, a sitemap, a table of pages or a folder of Markdown."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from steps.base.errors import InputError
from steps.base.slow_work import counted, working
from steps.base.urls import page_key
from steps.editorial.imports.anchors import bank_pages
from steps.editorial.imports.bank_learning import learn_bank
from steps.editorial.imports.exports import export_texts
from steps.editorial.imports.folder_pages import folder_name, read_folder
from steps.editorial.imports.site_pages import SitePage, look_up, read_crawl
from steps.editorial.imports.sitemap import fetch_listing, follow_indexes, unzipped
from steps.editorial.imports.sitemap_text import is_markup, parse_sitemap
from steps.services.fetch import Fetcher, shared_fetcher
from steps.workspace import Workspace
from steps.workspace.linkbank import add_to_bank, read_bank, read_url, remove_from_bank
from steps.workspace.page_texts import forget_page, page_facts, save_page
from steps.workspace.sheets.sheet_file import read_limited

BATCH = 500  # Fetched pages are saved this often, so an import that is stopped can go on.
GIVE_UP_AFTER = 25  # Passing faults in a row: the site is down, or wants us to stop.


@dataclass(frozen=True)
class BankOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # field: heading or number
    sheet: str | None = None
    encoding: str | None = None
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    limit: int | None = None
    pattern: str | None = None  # Of the addresses of a folder's posts.
    refresh: bool = False

    def wants(self, url: str) -> bool:
        included = not self.include or any(part in url for part in self.include)
        return included and not any(part in url for part in self.exclude)


@dataclass
class BankImport:
    mapping: dict[str, str] = field(default_factory=dict)  # field: heading
    read: int = 0
    filtered: int = 0
    known: int = 0
    added: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # url: reason
    failed: dict[str, str] = field(default_factory=dict)  # The same, where a later try may work.
    not_tried: int = 0
    texts: int = 0  # Pages whose text was read.
    pattern: str = ""  # For a folder.
    removed: list[str] = field(default_factory=list)  # Posts that have left that folder.


@working("Importing pages")
def import_links(
    workspace: Workspace, source: str | Path, options: BankOptions | None = None
) -> BankImport:
    """From an address, a file or a folder. A known page keeps its row, but may be read."""
    options, report = options or BankOptions(), BankImport()
    fetcher = shared_fetcher(workspace.settings.fetch)
    is_folder = isinstance(source, Path) and source.is_dir()
    if is_folder:
        root, settings = workspace.root, workspace.settings
        report.pattern, pages = read_folder(root, settings, Path(source), options.pattern)
    else:
        pages = _listed_pages(source, options, fetcher, report)
    bank = _Bank(workspace, report)
    if is_folder:
        bank.drop_departed(folder_name(workspace.root, Path(source)), pages)
    wanted = [page for page in pages if options.wants(page.url)]
    new, known = bank.new_and_known(wanted)
    chosen = new[: options.limit]
    report.read = len(pages)
    report.filtered = len(pages) - len(wanted) + len(new) - len(chosen)

    def needs_fetching(page: SitePage) -> bool:
        is_unread = not (_is_described(page) or bank.has_read(page))
        return not page.facts and (options.refresh or is_unread)

    unread = list(filter(needs_fetching, chosen + known))
    bank.save([page for page in chosen + known if not needs_fetching(page)])
    _fetch_and_save(unread, bank, fetcher)
    learn_bank(workspace)
    workspace.forget_bank()
    return report


def _is_described(page: SitePage) -> bool:
    return bool(page.title or page.heading or page.anchors)


def _listed_pages(
    source: str | Path, options: BankOptions, fetcher: Fetcher, report: BankImport
) -> list[SitePage]:
    name = source if isinstance(source, str) else source.name
    if isinstance(source, str):
        listing = fetch_listing(name, fetcher)
    elif is_markup(data := unzipped(read_limited(source), name)):
        listing = follow_indexes(parse_sitemap(data, name), fetcher)
    else:
        texts = export_texts(name, data, options.sheet, options.encoding)
        report.mapping, pages = read_crawl(name, texts, options.columns)
        return pages
    if not listing.pages:
        reasons = "".join(f"\n  {url}: {why}" for url, why in list(listing.failed.items())[:5])
        raise InputError(f"{name} lists no pages. Give a sitemap that does.{reasons}")
    report.failed |= listing.failed
    return [SitePage(url) for url in listing.pages]


class _Bank:
    """Lets each page in once, and records in the report what became of it."""

    def __init__(self, workspace: Workspace, report: BankImport) -> None:
        self.root, self.store, self.settings = workspace.root, workspace.store, workspace.settings
        self.report = report
        self._held = {self._key(page.url): page.url for page in read_bank(self.root)}

    def _key(self, url: str) -> str:
        return page_key(url, self.settings.site.url or "")

    def has_read(self, page: SitePage) -> bool:
        url = self._held.get(self._key(page.url))
        return bool(url and page_facts(self.store, url))

    def drop_departed(self, folder: str, pages: Sequence[SitePage]) -> None:
        """The posts that once came from this folder, and are gone, drafts or at other addresses."""
        present = {self._key(page.url) for page in pages}
        for key in [key for key in self._held if key not in present]:
            if (facts := page_facts(self.store, self._held[key])) and facts.folder == folder:
                self.report.removed.append(self._held.pop(key))
        if self.report.removed:
            remove_from_bank(self.root, set(self.report.removed))
            self._held = {self._key(page.url): page.url for page in read_bank(self.root)}
        for url in self.report.removed:
            forget_page(self.store, url)

    def new_and_known(self, pages: Sequence[SitePage]) -> tuple[list[SitePage], list[SitePage]]:
        """Of those that can be used, each once."""
        found: dict[str, SitePage] = {}
        for page in pages:
            try:
                url = page.url if page.fault else read_url(page.url)
            except ValueError:
                self.report.skipped[page.url] = "not a page's address"
                continue
            if page.fault:
                (self.report.failed if page.passing else self.report.skipped)[url] = page.fault
            elif (key := self._key(url)) in found:
                self.report.known += 1
            else:
                found[key] = replace(page, url=url)
        new = [page for key, page in found.items() if key not in self._held]
        return new, [page for key, page in found.items() if key in self._held]

    def save(self, pages: Sequence[SitePage]) -> None:
        checked = [
            page
            if page.fault or _is_described(page) or self._key(page.url) in self._held
            else replace(page, fault="no title")
            for page in pages
        ]
        new, known = self.new_and_known(checked)
        self.report.known += len(known)
        if new:
            add_to_bank(self.root, bank_pages(new, self.settings.site))
            self._held |= {self._key(page.url): page.url for page in new}
            self.report.added += [page.url for page in new]
        with self.store.transaction():
            for page in new + known:
                if page.facts:
                    facts = replace(page.facts, heading=page.heading)
                    save_page(self.store, self._held[self._key(page.url)], page.text, facts)
                    self.report.texts += 1


def _fetch_and_save(pages: Sequence[SitePage], bank: _Bank, fetcher: Fetcher) -> None:
    pool = ThreadPoolExecutor(bank.settings.fetch.per_host)
    unsaved: list[SitePage] = []
    faults = 0
    try:
        answers = pool.map(lambda page: look_up(page, bank.settings.site, fetcher), pages)
        for done in counted("Reading pages", range(1, len(pages) + 1)):
            unsaved.append(page := next(answers))
            faults = faults + 1 if page.passing else 0
            if faults == GIVE_UP_AFTER:
                bank.report.not_tried = len(pages) - done
                break
            if len(unsaved) == BATCH:
                batch, unsaved = unsaved, []
                bank.save(batch)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        bank.save(unsaved)
