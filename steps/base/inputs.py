"""The ids of a stage's inputs. They are hashed into stored keys, so changing one needs a migration.

An id is a file's path, `column <name>`, `setting <table>.<key>`, or one of those below. What a
person is told about an input comes from `describe_change`, whose words are free to change.
"""

from dataclasses import dataclass

from steps.base.filenames import PAGES

PIN = "pin "  # Followed by a file's name.
TAKE = "take"
RESULTS = "results"
PROMPTS = "prompts/"  # Followed by a file's name.
FACTS = "prompts/facts.md"
ROW_DATA = "row"
ORDERS = "orders"
HAS_FACTS = "has_facts"
AUTHOR = "setting authors"
HEADINGS = "headings"
OWN_URLS = "own_urls"
BANK = "linkbank/"
VERSION = "version"

LABELS = {
    TAKE: "a retry or refresh",
    RESULTS: "an earlier result",
    ROW_DATA: "the row's data",
    ORDERS: "the revision that you asked for",
    HAS_FACTS: "facts or row data",
    HEADINGS: "section headings",
    OWN_URLS: "the article's own addresses",
    BANK: "the link bank",
    VERSION: "pseo's version",
}


@dataclass(frozen=True)
class Equivalent:
    """An input for which a result made with one of the `others` is as good. None means unset."""

    value: object
    others: tuple[object, ...]


# An input that earlier releases had, and for which a result made with any value is as good.
IGNORED = Equivalent(None, ())


def label(name: str) -> str:
    if name.startswith(PIN):
        return f"your edit of {name.removeprefix(PIN)}"
    return "a source's text" if name.startswith(PAGES) else LABELS.get(name, name)


def describe_change(name: str) -> str:
    is_request = name in (TAKE, ORDERS) or name.startswith(PIN)
    return label(name) if is_request else f"{label(name)} changed"
