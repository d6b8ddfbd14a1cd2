"""Keeps a Search Console export, with the period and the filters that it was made for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import product

from steps.base.errors import InputError
from steps.base.files import digest
from steps.base.messages import count, one_line, printable
from steps.base.remedies import Remedy
from steps.base.slow_work import working
from steps.base.urls import host_of
from steps.editorial.imports import periods
from steps.editorial.imports.exports import export_texts, no_such_column
from steps.editorial.imports.search_tables import SearchSheet, read_search_sheet
from steps.engine.store import now
from steps.workspace import Workspace
from steps.workspace.search_data import (
    IMPORTS,
    Period,
    SearchImport,
    SearchRow,
    SearchTable,
    TableKind,
    Traffic,
)
from steps.workspace.sheets.cells import column_key
from steps.workspace.sheets.delimited import SEPARATORS, opening_records

WEB = re.compile(r"web\b|internet|sieć|webb|веб|ウェブ|웹|网[页络]|網[頁路]", re.IGNORECASE)
ONE_PAGE = re.compile(r"https?://\S+")  # A filter for part of an address starts with + or -.


class PeriodNeeded(InputError):
    """A terminal can ask for it."""


@dataclass(frozen=True)
class SearchReading:
    """What a person says of an export, where it does not say so itself."""

    start: date | None = None
    end: date | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None


@working("Importing the figures")
def import_search_export(
    workspace: Workspace, name: str, data: bytes, reading: SearchReading
) -> tuple[SearchImport, str]:
    """With a message. A file that was imported before takes its own place."""
    name, store = one_line(printable(name)), workspace.store
    texts = export_texts(name, data, reading.sheet, reading.encoding, with_filters=True)
    sheets, others = _sheets(name, texts, reading.columns)
    dates, filters = _filters(others)
    labels = _labels(name, sheets)
    current = {kind: sheet.rows(_label(sheet, labels)) for kind, sheet in sheets.items()}
    if not any(current.values()):
        raise InputError(f"{name} has a header and no figures. Export it again.")
    days = sorted({row.day for rows in current.values() for row in rows} - {""})
    period, earlier, estimated = _periods(name, labels, dates, days, reading)
    if days and "days" not in current:
        current["days"] = next(rows for rows in current.values() if rows and rows[0].day)
    if "days" in current:
        current["days"] = [row for row in current["days"] if row.day >= str(period.start)]
    if site := _other_site(workspace, (row.url for rows in current.values() for row in rows)):
        filters.append(f"the site {site}")
    page = filters[0] if len(filters) == 1 and ONE_PAGE.fullmatch(filters[0]) else ""
    with store.transaction(durable=True):
        tables = []
        for kind, rows in current.items():
            tables.append(table := SearchTable.save(store, kind, period, _summed(kind, rows)))
            if earlier and kind != "days" and len(sheets[kind].periods) > 1:
                before = _summed(kind, sheets[kind].rows(labels[1]))
                table.compared = SearchTable.save(store, kind, earlier, before)
        kept = SearchImport(
            id=digest(data + (reading.sheet or "").encode())[:8],
            file=name,
            imported=now(),
            period=period,
            estimated=estimated,
            filters=filters,
            page=page,
            tables=tables,
        )
        again = store.note(IMPORTS, kept.id) is not None
        kept.save(store)
    return kept, _message(kept, earlier, again)


def _message(kept: SearchImport, earlier: Period | None, again: bool) -> str:
    lines = [f"Imported {kept.period}{f', compared with {earlier}' if earlier else ''}."]
    lines += [
        f"{table.kind.capitalize()}: {count(table.rows, 'row')}, {count(table.clicks, 'click')}, "
        f"{count(table.impressions, 'impression')}."
        for table in kept.tables
    ]
    if kept.estimated:
        lines.append("The period is worked out from the file's name, and may be a day or two out.")
    if kept.filters:
        lines.append(f"It is only for {', '.join(kept.filters)}, so it is kept apart from others.")
    return "\n".join(lines + ["This file was imported before, and counts once."] * again)


def _sheets(
    name: str, texts: Mapping[str, str], chosen: Mapping[str, str]
) -> tuple[dict[TableKind, SearchSheet], list[str]]:
    """The tables that are used, and the texts that hold no figures."""
    (first, text), *rest = texts.items()
    read = {title: read_search_sheet(title, other, {}) for title, other in rest}
    if chosen and any(read.values()):
        raise InputError(f"{name} has several tables to choose columns in. {Remedy.CHOOSE_SHEET}")
    read = {first: read_search_sheet(first, text, chosen)} | read
    tables = [table for table in read.values() if table]
    if not tables:
        raise no_such_column(name, texts, "clicks")
    # Whatever the language, the queries come just before the pages, and the countries after.
    pages = next((at for at, table in enumerate(tables) if "page" in table.columns), 0)
    if pages and not any("query" in table.columns for table in tables):
        before = tables[:pages]
        if [table for table in before if not table.columns] == before[-1:] and pages < len(
            tables
        ) - 2:
            before[-1].columns["query"] = 0
    found: dict[TableKind, SearchSheet] = {}
    for table in (table for table in tables if table.columns):
        has = table.columns
        kind: TableKind = "pages" if "page" in has else "queries" if "query" in has else "days"
        kind = "queries by page" if "page" in has and "query" in has else kind
        if found.setdefault(kind, table) is not table:
            both = f"{found[kind].sheet.name} and {table.sheet.name}"
            raise InputError(f"{both} are both tables of {kind}. {Remedy.CHOOSE_SHEET}")
    if not found:
        raise no_such_column(name, texts, "query")
    return found, [texts[title] for title, table in read.items() if not table]


def _filters(texts: Iterable[str]) -> tuple[str, list[str]]:
    """From the table of two columns: the dates' label, and the other filters' values."""
    for text, separator in product(texts, SEPARATORS):
        rows = [r for r in opening_records(text, separator) if len([*filter(str.strip, r)]) > 1]
        header = [*map(column_key, rows[0])] if rows else []
        at = header.index("value") if "value" in header else 1
        values = [one_line(printable(row[at]), 300) for row in rows[1:] if row[at:]]
        # The type of search comes first, and the dates next.
        dates = next((v for v in values[:2] if re.search(r"\d", v) and "//" not in v), "")
        if values and ("value" in header or (dates and not any(header[2:]))):
            return dates, [v for v in values[bool(WEB.match(values[0])) :] if v != dates]
    return "", []


def _labels(name: str, sheets: Mapping[TableKind, SearchSheet]) -> list[str]:
    """The labels of the periods, with the later one first."""
    labels = max(([*sheet.periods] for sheet in sheets.values()), key=len)
    if any(len(sheet.periods) > 1 and [*sheet.periods] != labels for sheet in sheets.values()):
        raise InputError(f"The tables of {name} are for different periods. {Remedy.CHOOSE_SHEET}")
    if len(labels) == 1:
        return labels
    if ranges := periods.read_ranges(labels):
        return labels if ranges[0][0] > ranges[0][1] else labels[::-1]
    earlier = [bool(periods.LAST_YEAR.search(x) or periods.PREVIOUS.search(x)) for x in labels]
    if earlier[0] != earlier[1]:
        return labels if earlier[1] else labels[::-1]
    first, second = (re.findall(r"\d+", label) for label in labels)
    if first and first == second:
        return labels
    shown = " with ".join(f"`{printable(label)}`" for label in labels)
    raise InputError(
        f"{name} compares {shown}, which are not known as periods. Export one of them."
    )


def _label(sheet: SearchSheet, labels: Sequence[str]) -> str:
    return labels[0] if len(sheet.periods) > 1 else next(iter(sheet.periods))


def _periods(
    name: str, labels: Sequence[str], dates: str, days: Sequence[str], reading: SearchReading
) -> tuple[Period, Period | None, bool]:
    """The export's period, the one that it is compared with, and whether they are estimates."""
    given = _given(reading, f"{labels[0]} {dates}")
    seen = Period(*map(date.fromisoformat, (days[0], days[-1]))) if days else None
    if seen and len(labels) > 1 and (last := periods.ending_on(seen.end, labels[0])):
        seen = last if seen.days > 1.5 * last.days else seen  # It lists the days of both.
    labelled = periods.read_ranges(labels)
    stated = labelled or periods.read_ranges([dates])
    if len(stated) > 1:
        stated = [each for each in stated if each[0] == (given or seen)]
    known = stated[0][0] if stated else seen
    if given and known and not given.start <= known.start <= known.end <= given.end:
        raise InputError(f"{name} is for {known}, not {given}. Import it without giving a period.")
    period, exported = given or known, periods.export_day(name)
    estimated = not period
    if not period and exported:
        period = periods.ending_on(exported - periods.LAG, f"{labels[0]} {dates}")
    if not period or (labelled and not stated):
        raise PeriodNeeded(f"{name} does not make clear which days it covers. {Remedy.GIVE_PERIOD}")
    if len(labels) == 1:
        return period, None, estimated
    earlier = stated[0][1] if labelled else periods.earlier_period(period, labels[1])
    return period, earlier, estimated


def _given(reading: SearchReading, label: str) -> Period | None:
    start, end = reading.start, reading.end
    if not start and not end:
        return None
    if any(not 2000 <= day.year < 2200 for day in (start, end) if day):
        raise InputError("The year of the period is wrong. Write a day as 2026-01-31.")
    period = Period(start, end) if start and end else end and periods.ending_on(end, label)
    if not period:
        raise PeriodNeeded(f"A period has two ends. {Remedy.GIVE_PERIOD}")
    if period.days < 1:
        raise InputError(f"The period from {period} ends before it starts.")
    return period


def _other_site(workspace: Workspace, urls: Iterable[str]) -> str:
    """Its host, if none of the addresses is on this site."""
    settings = workspace.settings
    addresses = [settings.site.url, *(each.url for each in settings.publish.values())]
    ours, other = {host_of(address) for address in addresses if address}, ""
    for url in filter(None, urls) if settings.site.url else ():
        if not (host := host_of(url)) or host in ours:
            return ""
        other = other or host
    return other


def _summed(kind: TableKind, rows: Iterable[SearchRow]) -> list[SearchRow]:
    """Over the columns that are not kept, such as the country or the device."""
    sums: dict[tuple[str, str, str], Traffic] = defaultdict(Traffic)
    for query, url, day, clicks, impressions, position in rows:
        key = ("", "", day) if kind == "days" else (query, url, "")
        sums[key].add(clicks, impressions, position)
    return [SearchRow(*key, sum.clicks, sum.impressions, sum.position) for key, sum in sums.items()]
