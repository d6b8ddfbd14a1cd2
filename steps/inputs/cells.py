"""What a spreadsheet cell means, and how to write one so that it keeps its meaning."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from steps.errors import InputError

Value = str | int | Sequence[str] | None

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
NOT_KEPT_AS_TEXT = re.compile(
    rf"'*(?:[=+\-@＝＋－＠].*|0\d+|\d{{12,}}|\d+e\d+|\d+(?:[-/:]\d+){{1,2}}|true|false"
    rf"|{MONTH}[- ]\d{{1,4}}|\d{{1,2}}[- ]{MONTH}(?:[- ]\d{{2,4}})?)",
    re.IGNORECASE | re.DOTALL,
)
UNKNOWN = frozenset(["", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none"])
# Volumes and difficulties are whole numbers, so three digits after a mark are always thousands.
NUMBER = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?:(?P<mark>[., '’])(?:\d\d(?P=mark))*\d{3})(?:(?P=mark)\d{3})*(?!\d)"
    r"(?! ?[km])|\d{1,12})(?:[.,](?P<fraction>\d+))?(?:e\+?(?P<power>\d\d?))? ?(?P<unit>[km%]?)"
)
UNITS = {"k": 1_000, "m": 1_000_000}
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))


def to_cell(value: Value) -> str:
    """A leading apostrophe keeps text as text in a spreadsheet; `from_cell` takes it off."""
    if value is None or isinstance(value, int):
        return "" if value is None else str(value)
    if not isinstance(value, str):
        if bad := next((item for item in value if "|" in item), None):
            raise InputError(f"`{bad}` holds |, which separates list items. In a URL, write %7C.")
        value = " | ".join(value)
    text = value.strip()
    return f"'{text}" if NOT_KEPT_AS_TEXT.fullmatch(text) else text


def from_cell(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text[:1] == "'" and NOT_KEPT_AS_TEXT.fullmatch(text) else text


def one_line(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(INVISIBLE))
    return " ".join(text.split())


def split_list(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split("|")))) if text else ()


def whole_number(text: str) -> int | None:
    """A count as any locale writes it. A range gives its lower end; a blank is unknown."""
    if text.isdecimal() and len(text) <= 12:
        return int(text)
    plain = one_line(text).lower()
    if plain in UNKNOWN:
        return None
    ends = re.split(" ?[-–—] ?", plain.lstrip("<> ").rstrip("+"), maxsplit=1)
    low, high = NUMBER.fullmatch(ends[0]), NUMBER.fullmatch(ends[-1])
    if not low or not high:
        raise ValueError("is not a number. Write a whole number, or leave the cell blank.")
    if plain.startswith("<"):
        return 0
    digits = re.sub(r"\D", "", low["whole"])
    number = float(f"{digits}.{low['fraction'] or 0}e{low['power'] or 0}")
    return round(number * UNITS.get(low["unit"], 1))


@lru_cache(maxsize=1024)
def column_key(heading: str) -> str:
    """`Parent Keyword`, `parent-keyword` and `ParentKeyword` name the same column."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", heading).casefold()))
