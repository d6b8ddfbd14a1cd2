"""The terms of each article's text, as it was last linked. Without them it is linked again."""

import zlib

from steps.engine.store import Store


def save_link_terms(store: Store, slug: str, source: str, *parts: str) -> None:
    """`source` names all that they were made from."""
    packed = zlib.compress("\0".join(parts).encode(), 3)
    store._query("REPLACE INTO link_terms VALUES (?, ?, ?)", [slug, source, packed])


def link_terms_of(store: Store, slug: str, source: str) -> list[str] | None:
    sql = "SELECT terms FROM link_terms WHERE slug = ? AND source = ?"
    try:
        return zlib.decompress(store._value(sql, [slug, source])).decode().split("\0")
    except (zlib.error, TypeError):  # Damaged or missing.
        return None
