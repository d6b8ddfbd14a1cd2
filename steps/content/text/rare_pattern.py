"""A regular expression that is tried on every text, and matches few."""

import re

from pydantic_core import SchemaValidator, core_schema

# Where the two engines differ, the first look must find more than `re` does, and never less.
LOOSER = {r"\b": "", "$": "", r"\w": r"\S", r"\W": r"[\s\S]", r"\s": r"[\s\x1c-\x1f]"}
PART = re.compile(r"\\.|\[(?:\\.|[^]])*]|\$")  # An escape, a whole set or an end.


class RarePattern:
    """pydantic's Rust engine rules most texts out in a tenth of the time. `re` decides the rest.

    The pattern can have no lookaround, and no \\w, \\W or \\s inside a set.
    """

    def __init__(self, pattern: str) -> None:
        self.exact = re.compile(pattern)
        loose = PART.sub(lambda part: LOOSER.get(part[0], part[0]), pattern)
        self._may_match = SchemaValidator(core_schema.str_schema(pattern=loose)).isinstance_python

    def is_in(self, text: str) -> bool:
        return self._may_match(text.encode(errors="replace")) and bool(self.exact.search(text))
