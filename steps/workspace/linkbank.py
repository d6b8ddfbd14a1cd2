"""linkbank/*.csv: the only pages that an internal link may point to."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from steps.base.errors import InputError
from steps.base.messages import one_line
from steps.base.urls import page_key
from steps.content.model import BankPage, PageProfile
from steps.workspace.page_profiles import FILE as PROFILES
from steps.workspace.page_profiles import read_profiles
from steps.workspace.sheets.cells import read_language, split_list
from steps.workspace.sheets.sheet import Sheet
from steps.workspace.sheets.sheet_file import check_size, edit_sheet, load_sheet

FOLDER = "linkbank"
IMPORTED = f"{FOLDER}/imported.csv"
COLUMNS = ("url", "title", "anchors", "pillar", "cluster", "language", "not_anchors")
LONGEST_URL = 2048
# A browser takes `//host` and `/\host` for another site.
LINKABLE = re.compile(r"(?:https?://[^\s/?#@\\<>\"]+(?=[/?#]|$)|(?=/(?!/)))[^\s\\<>\"]*", re.I)


def bank_files(root: Path) -> list[Path]:
    """Without the hidden and lock files that Excel, LibreOffice and macOS leave beside them."""
    paths = (root / FOLDER).glob("*.[cC][sS][vV]")
    return sorted(path for path in paths if not path.name.startswith((".", "~$")))


def read_url(text: str) -> str:
    url = text.replace(" ", "%20")
    if len(url) > LONGEST_URL or not url.isprintable() or not LINKABLE.fullmatch(url):
        raise ValueError("is not a page's address. Start it with https:// or with one /.")
    return url


def read_bank_files(root: Path) -> dict[str, bytes]:
    """By their paths from `root`."""
    files = {f"{FOLDER}/{path.name}": path.read_bytes() for path in bank_files(root)}
    if (root / PROFILES).is_file():
        files[PROFILES] = (root / PROFILES).read_bytes()
    return files


def read_bank(root: Path) -> list[BankPage]:
    return pages_of(read_bank_files(root))


def pages_of(files: Mapping[str, bytes]) -> list[BankPage]:
    """Each page once. One listed twice keeps its first title and has the anchors of both."""
    pages: dict[str, BankPage] = {}
    profiles = read_profiles(files.get(PROFILES, b""))
    for name in (name for name in files if name != PROFILES):
        check_size(len(files[name]), name)
        for key, page in _pages(_load(files[name], name), profiles):
            if (first := pages.setdefault(key, page)) is not page:
                pages[key] = _merged(first, page)
    return list(pages.values())


def _merged(first: BankPage, other: BankPage) -> BankPage:
    profile = first.profile
    if profile:  # An anchor that a person lists is theirs, though pseo proposed it too.
        own = {anchor for page in (first, other) if not page.imported for anchor in page.anchors}
        profile = replace(profile, proposed=tuple(a for a in profile.proposed if a not in own))
    return replace(
        first,
        anchors=tuple(dict.fromkeys(first.anchors + other.anchors)),
        language=first.language or other.language,
        not_anchors=first.not_anchors + other.not_anchors,
        imported=(all if profile is None else any)((first.imported, other.imported)),
        profile=profile,
    )


def add_to_bank(root: Path, pages: Iterable[BankPage]) -> None:
    with edit_sheet(root, IMPORTED, lambda data: _load(data, IMPORTED)) as sheet:
        for page in pages:
            sheet.append({name: getattr(page, name) for name in COLUMNS})


def remove_from_bank(root: Path, urls: Collection[str]) -> None:
    """Only from the file that imports write."""
    with edit_sheet(root, IMPORTED, lambda data: _load(data, IMPORTED)) as sheet:
        listed = sheet.values(sheet.position("url"), read_url)
        sheet.remove({index for index, url in enumerate(listed) if url in urls})


def _load(data: bytes, name: str) -> Sheet:
    return load_sheet(data, name, COLUMNS[:3], COLUMNS)


def _pages(sheet: Sheet, profiles: Mapping[str, PageProfile]) -> Iterator[tuple[str, BankPage]]:
    readers: dict[str, Callable[[str], str]] = {"url": read_url, "language": _language}
    columns = (sheet.values(sheet.position(name), readers.get(name, one_line)) for name in COLUMNS)
    for index, cells in enumerate(zip(*columns, strict=True)):
        url, title, listed, pillar, cluster, language, unwanted = cells
        anchors, key = split_list(listed), page_key(url)
        if not title and not anchors:
            raise InputError(f"{sheet.where(index)}: {url} has no title. Write one in `title`.")
        named = (url, title or anchors[0], anchors, pillar, cluster, language, split_list(unwanted))
        yield key, BankPage(*named, sheet.name == IMPORTED, profiles.get(key))


def _language(text: str) -> str:
    """A column of this name meant nothing to release 0.1.0, and may hold anything."""
    try:
        return read_language(text)
    except ValueError:
        return ""
