"""Opens an export, whether text, a zip of text files or a workbook, and finds its table."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from steps.base.errors import InputError
from steps.base.files import decode
from steps.base.messages import one_line
from steps.base.remedies import Remedy
from steps.base.slow_work import working
from steps.editorial.imports.typed_list import TAB_AFTER_MARKER
from steps.workspace.sheets.delimited import (
    FENCE,
    MAX_ROWS,
    SEPARATOR_HINT,
    SEPARATORS,
    HeaderWords,
    opening_records,
    parse_sheet,
    split_lines,
)
from steps.workspace.sheets.sheet import Sheet
from steps.workspace.sheets.sheet_file import MAX_BYTES, OLD_WORKBOOK, SAVE_AS, ZIP, check_size

# Three or more phrases. A bare number would make it a row of a table.
ONE_LINE_LIST = re.compile(r"(?!.*, ?[\d.]+(?:,|$))[^,;\t|\n]+(?:,[^,;\t|\n]+){2,}")
NOT_TABLES = {
    "JSON": re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])'),
    "HTML or XML": re.compile(r"\s*<[?!a-zA-Z][^<>]*>"),
    "a document": re.compile(r"%PDF-|\{\\rtf"),
}


@working("Reading the file")
def export_texts(
    name: str,
    data: bytes,
    part: str | None = None,
    encoding: str | None = None,
    with_filters: bool = False,
) -> dict[str, str]:
    """The text of each table, by a name for messages. `part` chooses one sheet or zipped file."""
    check_size(len(data), name)
    if data.startswith(OLD_WORKBOOK):
        raise InputError(f"{name} is an old or protected workbook. {SAVE_AS}")
    if not data.startswith(ZIP):
        return {name: _text(data, name, encoding)}
    parts = _unzip(name, data, encoding)
    if part is not None and part not in parts:
        raise InputError(f"{name} has no sheet `{part}`. It has: {', '.join(parts)}.")
    # Search Console adds a Filters table, where a row can read like a header: "Query, +kettle".
    filters = [title for title in parts if title.lower().startswith("filt")]
    wanted = [part] if part else [title for title in parts if title not in filters] or filters
    wanted += filters * with_filters
    return {f"{name}[{title}]": parts[title] for title in wanted}


def _text(data: bytes, name: str, encoding: str | None) -> str:
    try:
        text = data.decode(encoding) if encoding else decode(data, name)
    except InputError as error:
        raise InputError(f"{error} {SAVE_AS} {Remedy.CHOOSE_ENCODING}") from None
    except (LookupError, UnicodeError):
        raise InputError(f"{name} cannot be read in the encoding {encoding}.") from None
    if "\x00" in text:
        raise InputError(f"{name} is not a text file, or is UTF-16 with no mark. {SAVE_AS}")
    for kind, opening in NOT_TABLES.items():
        if opening.match(text):
            raise InputError(f"{name} is {kind}, not a table or a list. Export it as CSV.")
    return text


def _unzip(name: str, data: bytes, encoding: str | None) -> dict[str, str]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), name)
            if "xl/workbook.xml" in archive.namelist():
                return dict(_worksheets(name, data))
            texts = {}
            for member in archive.infolist():
                path = PurePosixPath(member.filename)
                if path.suffix.lower() in (".csv", ".tsv", ".txt") and path.name[0] != ".":
                    with archive.open(member) as file:
                        content = file.read(member.file_size)
                    texts[str(path)] = _text(content, f"{name}[{path}]", encoding)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name} cannot be unzipped ({error}). Export it again.") from None
    if not texts:
        raise InputError(f"{name} holds no CSV file and is not an xlsx workbook. {SAVE_AS}")
    return texts


def _worksheets(name: str, data: bytes) -> Iterator[tuple[str, str]]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            yield sheet.title, _as_csv(sheet, name)
    except (KeyError, IndexError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{name} is a damaged workbook ({error}). {SAVE_AS}") from None


def _as_csv(sheet: Any, name: str) -> str:
    sheet.reset_dimensions()  # Exporters often state a wrong size.
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for number, row in enumerate(sheet.iter_rows()):
        writer.writerow([_shown(cell) for cell in row])
        if number > MAX_ROWS or text.tell() > MAX_BYTES:
            raise InputError(f"{name}[{sheet.title}] is too large. Split it into parts.")
    return text.getvalue()


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and not isinstance(cell.value, bool):
        percent = "%" in cell.number_format
        return f"{cell.value * 100:.15g}%" if percent else f"{cell.value:.15g}"
    return "" if cell.value is None else str(cell.value)


def find_table(texts: Mapping[str, str], headings: HeaderWords) -> Sheet | None:
    sheets = [sheet for name, text in texts.items() if (sheet := parse_sheet(text, name, headings))]
    filled = [sheet for sheet in sheets if sheet.records]
    if len(filled) > 1:
        names = " and ".join(sheet.name for sheet in filled)
        raise InputError(f"{names} could each be the table. {Remedy.CHOOSE_SHEET}")
    return next(iter(filled or sheets), None)


def table_header(text: str) -> Sequence[str]:
    """The likeliest header of a table whose columns we do not know; nothing for a plain list."""
    for separator in reversed(SEPARATORS):
        records = [r for r in opening_records(text, separator) if "".join(r).strip()]
        wide = [record for record in records if len(list(filter(None, record))) > 1]
        if len(wide) > len(records) / 2:
            return [one_line(cell) for cell in wide[0]]
    return ()


def _has_commas_as_typed(name: str, text: str) -> bool:
    """As in "plumber leeds, uk". No program puts a space after every comma that it writes."""
    start = text[:50_000]
    if re.search(r"[;\t|]|,[^\s]|, [\d.%]+$", start, re.M):
        return False
    commas = {line.count(",") for line in start.splitlines() if line.strip()}
    return max(commas) < 3 and (len(commas) > 1 or not name.lower().endswith(".csv"))


def plain_list(texts: Mapping[str, str], heading: str) -> Sheet | None:
    """One item a line, with no header."""
    filled = [(name, text) for name, text in texts.items() if text.strip()]
    if len(filled) != 1:
        return None
    name, text = filled[0]
    text = TAB_AFTER_MARKER.sub(r"\1 ", text)
    if heading == "keyword" and ONE_LINE_LIST.fullmatch(text.strip(" \n,")):
        text = "\n".join(next(split_lines(text.strip(), ",")))
    elif table_header(text) and not _has_commas_as_typed(name, text):
        return None
    sheet = Sheet(name, [heading])
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if number > MAX_ROWS:
            raise InputError(f"{name} has more than {MAX_ROWS:,} lines. Split it into parts.")
        item = line.strip().rstrip(SEPARATORS + " ")
        if item[:1] == item[-1:] == '"' and len(item) < csv.field_size_limit():
            item = " ".join(next(split_lines(item, ",")))
        if item.strip() and not (
            item.startswith((FENCE, "# ", "## ", "### ")) or SEPARATOR_HINT.fullmatch(item)
        ):
            sheet.records.append([item])
            sheet.lines.append(number)
    return sheet


def no_such_column(name: str, texts: Mapping[str, str], field: str, more: str = "") -> InputError:
    if not any(text.strip() for text in texts.values()):
        return InputError(f"{name} is empty. Export it again.")
    seen = "".join(
        f"\n  {title}: {', '.join(table_header(text)[:30]) or one_line(text[:60])}"
        for title, text in texts.items()
    )
    return InputError(
        f"{name} has no column that is known to hold the {field}.{seen}\n"
        f"  {Remedy.CHOOSE_COLUMN.format(field=field)}{more}\n"
        "  If the file has no header, add a first line that names its columns."
    )
