"""Digests of an article.json, by which two are compared without reading either again."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

from steps.base.files import fingerprint
from steps.engine.store import Store
from steps.engine.store.releases import has_blob, notes_of

# Kept by blob. Whoever changes how they are made raises the number, and all are made again.
NOTE = "article digests 1"
TAG = re.compile(r"<[^>]*>")
UNSEEN = ("review", "cost_micro_usd")  # These can change without a reader seeing it.


class Digests(NamedTuple):
    keyword: str
    pillar: str
    cluster: str
    language: str
    cover: str  # Empty for a title card, which is part of `page`.
    page: str  # All that a reader sees, but for the links that pseo keeps between its pages.
    wording: str  # Only the words.
    edition: str  # All that is sent to a site.
    images: str = ""  # Empty if the text has none of ours.


def digests_of(store: Store, blobs: Collection[str]) -> dict[str, Digests]:
    """A blob that the store lacks is left out, as is one released after its backup was made."""
    found = {blob: Digests(*note) for blob, note in notes_of(store, NOTE, blobs).items()}
    store.fetch(blob for blob in blobs if blob not in found)
    for blob in blobs:
        if blob not in found and has_blob(store, blob):
            found[blob] = _digest(store.blob(blob))
            store.save_note(NOTE, blob, found[blob])
    return found


def _digest(article: bytes) -> Digests:
    from steps.content.document import Document  # Most commands find the digests stored.
    from steps.content.link_removal import without_added_links

    data = json.loads(article)
    document = Document.model_validate(data)
    texts = [document.title, document.meta_title, document.meta_description]
    html, cover = without_added_links(document), document.cover
    byline = [document.author.model_dump(exclude={"user"})] if document.author else []
    return Digests(
        images=" ".join(image.path for image in document.images),
        keyword=document.keyword.casefold(),
        pillar=document.pillar,
        cluster=document.cluster,
        language=document.language,
        cover="" if cover.provider == "card" else cover.digest,
        page=fingerprint([*texts, cover.alt, cover.digest, html, *byline]),
        wording=fingerprint([*texts, TAG.sub("", html).split()]),
        edition=fingerprint({key: value for key, value in data.items() if key not in UNSEEN}),
    )
