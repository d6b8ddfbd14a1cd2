"""A table as a spreadsheet saves it: any separator, a title above the header, empty rows."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from w3lib.encoding import read_bom

from steps.errors import InputError
from steps.files import decode, write_atomically
from steps.inputs.cells import Value, column_key, from_cell, one_line, to_cell

if TYPE_CHECKING:
    from _csv import Reader

T = TypeVar("T")

SEPARATORS = ",;\t|"
ONE_COLUMN = "\x1f"  # With one column, a comma is part of the text: Excel may not quote it.
HEADER_WITHIN = 30
MAX_BYTES = 100 * 2**20
MAX_ROWS = 1_048_576  # As many as a spreadsheet holds.
MAX_CELLS = 20_000_000
ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SAVE_AS = 'In Excel, choose File > Save As > "CSV UTF-8".'


@dataclass(frozen=True)
class Headings:
    """How to tell the header from other lines: it has one of `needed`, and the most `known`."""

    needed: frozenset[str]
    known: frozenset[str]

    def score(self, cells: Sequence[str]) -> tuple[int, bool]:
        keys = {column_key(cell[:200]) for cell in cells} - {""}
        if not keys & self.needed:
            return 0, False
        return len(keys & (self.known | self.needed)), len(keys) > 1


@dataclass
class Sheet:
    """Cells are kept as they were saved, so writing changes only the ones that were set."""

    name: str
    header: list[str]
    separator: str = ","
    records: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    # Titles and empty rows, by the record they come before; -1 is the header.
    asides: dict[int, list[list[str]]] = field(default_factory=dict)
    changed: bool = False

    def __post_init__(self) -> None:
        self._positions: dict[str, list[int]] = {}
        for position, heading in enumerate(self.header):
            self._positions.setdefault(column_key(heading), []).append(position)

    def where(self, index: int) -> str:
        return f"{self.name}:{self.lines[index]}"

    def position(self, name: str) -> int | None:
        found = self._positions.get(column_key(name), [])
        if len(found) > 1:
            raise InputError(f"{self.name} has two columns named `{name}`. Rename or remove one.")
        return found[0] if found else None

    def texts(self, position: int | None) -> list[str]:
        if position is None:
            return [""] * len(self.records)
        cells = [record[position].strip() for record in self.records]
        return [from_cell(cell) if "'" in cell else cell for cell in cells]

    def values(self, position: int | None, read: Callable[[str], T]) -> list[T]:
        """A column through `read`, whose ValueError finishes a sentence about the cell."""
        if position is None:
            return [read("")] * len(self.records)
        texts = self.texts(position)
        meanings = {}
        for text in dict.fromkeys(texts):
            try:
                meanings[text] = read(text)
            except ValueError as error:
                cell = f"{one_line(self.header[position])} `{one_line(text)[:80]}`"
                raise InputError(f"{self.where(texts.index(text))}: {cell} {error}") from None
        return [meanings[text] for text in texts]

    def append(self, columns: Mapping[str, Value]) -> None:
        self.records.append([""] * len(self.header))
        self.lines.append(self.lines[-1] + 1 if self.lines else 2)
        self.set(len(self.records) - 1, columns)

    def set(self, index: int, columns: Mapping[str, Value]) -> None:
        for name, cell in [(name, to_cell(value)) for name, value in columns.items()]:
            position = self.position(name)
            if position is None:
                if not cell:
                    continue
                position = len(self.header)
                self._positions[column_key(name)] = [position]
                self.header.append(to_cell(name))
                for record in self.records:
                    record.append("")
            self.changed |= self.records[index][position] != cell
            self.records[index][position] = cell

    def to_text(self, newline: str) -> str:
        text = io.StringIO()
        separator = self.separator.replace(ONE_COLUMN, ",")
        writer = csv.writer(text, delimiter=separator, lineterminator=newline)
        for index, record in enumerate([self.header, *self.records], -1):
            writer.writerows([*self.asides.get(index, ()), record])
        return text.getvalue()


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES >> 20} MB. Split it into parts.")


def read_limited(path: Path) -> bytes:
    check_size(path.stat().st_size, path.name)
    return path.read_bytes()


def split_lines(text: str, separator: str, *, strict: bool = False) -> "Reader":
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def opening_records(text: str, separator: str) -> list[list[str]]:
    records: list[list[str]] = []
    with suppress(csv.Error):  # Reported, with its line, once the separator is known.
        records.extend(islice(split_lines(text[:50_000], separator), HEADER_WITHIN))
    return records


def _numbered(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    reader = split_lines(text, separator, strict=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}:{line}: a cell starts with a quote mark and does not end with one, or is "
            f"over {csv.field_size_limit():,} characters. Put the whole cell in quotes, and "
            'double the quotes inside it: "12"" pan".'
        ) from None


def parse_sheet(text: str, name: str, headings: Headings) -> Sheet | None:
    """The table under the line that best fits `headings`, or None when no line does."""
    candidates = [
        (headings.score(record), -at, len(record), separator)
        for separator in SEPARATORS
        for at, record in enumerate(opening_records(text, separator))
    ]
    best = max(candidates, default=None)
    if best is None or not best[0][0]:
        return None
    _, above, width, separator = best
    separator = separator if width > 1 else ONE_COLUMN
    numbered = _numbered(text, separator, name)
    titles = [record for _, record in islice(numbered, -above)]
    sheet = Sheet(name, next(numbered)[1], separator, asides={-1: titles})
    _fill(sheet, numbered)
    return sheet


def _fill(sheet: Sheet, numbered: Iterable[tuple[int, list[str]]]) -> None:
    width = len(sheet.header)
    most = min(MAX_ROWS, MAX_CELLS // width)
    for line, record in numbered:
        if line > most:
            raise InputError(f"{sheet.name} has more than {most:,} lines. Split it into parts.")
        if not "".join(record).strip():
            sheet.asides.setdefault(len(sheet.records), []).append(record)
            continue
        if len(record) != width:
            if "".join(record[width:]).strip():
                raise InputError(
                    f"{sheet.name}:{line} has {len(record)} cells and the header has {width}. "
                    f"Put quotes around any cell that holds {sheet.separator!r}."
                )
            record = (_unwrapped(record, sheet) + [""] * width)[:width]
        sheet.records.append(record)
        sheet.lines.append(line)


def _unwrapped(record: list[str], sheet: Sheet) -> list[str]:
    """Excel with another separator shows a line as one cell, and saves it inside more quotes."""
    if len(record) == 1 and '"' in record[0]:
        inner = next(split_lines(record[0], sheet.separator))
        if len(inner) == len(sheet.header):
            return inner
    return record


def load_sheet(data: bytes, name: str, header: Sequence[str], known: Iterable[str]) -> Sheet:
    """One of the workspace's own files, which must have the first column of `header`."""
    if data.startswith((ZIP, OLD_WORKBOOK)):
        raise InputError(f"{name} is a workbook, not CSV. {SAVE_AS}")
    try:
        text = decode(data, name)
    except InputError as error:
        raise InputError(f"{error} {SAVE_AS}") from None
    if not text.strip(SEPARATORS + " \r\n"):
        return Sheet(name, list(header))
    headings = Headings(frozenset(header[:1]), frozenset(map(column_key, known)))
    if sheet := parse_sheet(text, name, headings):
        return sheet
    raise InputError(
        f"{name} has no `{header[0]}` column. Its first line must name the columns, "
        f"such as: {','.join(header)}"
    )


@contextmanager
def edit_sheet(root: Path, name: str, load: Callable[[bytes], Sheet]) -> Iterator[Sheet]:
    """Change a file under a lock. An exception leaves it as it was."""
    from filelock import FileLock  # Slow to import, and a build only reads.

    path = (root / name).resolve()
    (root / ".pseo").mkdir(exist_ok=True)
    with FileLock(root / ".pseo" / f"{path.name}.lock"):
        data = read_limited(path) if path.exists() else b""
        sheet = load(data)
        yield sheet
        if sheet.changed:
            encoding, mark = read_bom(data)
            text = sheet.to_text("\r\n" if b"\r" in data.partition(b"\n")[0] else "\n")
            # Without the mark, Excel reads UTF-8 as the local code page.
            prefix = "\ufeff" if mark or not text.isascii() else ""
            write_atomically(path, (prefix + text).encode(encoding or "utf-8"))
