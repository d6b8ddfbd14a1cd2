"""Small pieces of English for messages, and other people's text made fit to show."""

import re
import unicodedata
from collections.abc import Sequence

# What copying and pasting leaves in a text. The joiners that Persian and emoji need are not here.
INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad"))
CONTROL = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069"
    r"\ud800-\udfff\ufeff\U000e0000-\U000e007f]"
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """Without the characters that could drive a terminal or smuggle words into a prompt."""
    return text if text.isprintable() else CONTROL.sub(lambda found: " " * found[0].isspace(), text)


def one_line(text: str, most: int | None = None) -> str:
    """With single spaces and composed accents, and cut to `most` characters."""
    if not text.isascii():
        visible = text if text.isprintable() else text.translate(INVISIBLE)
        text = unicodedata.normalize("NFC", visible)
    return " ".join(text.split())[:most]


def some_warnings(slug: str, warnings: Sequence[str], most: int = 3) -> list[str]:
    more = f"{len(warnings) - most} more warnings are in cache/{slug}/quality-check-report.md."
    return [f"Warning: {warning[:240]}" for warning in warnings[:most]] + [more] * (
        len(warnings) > most
    )


def some(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
