"""An article's text, to and from the two files that hold it."""

import re
from collections.abc import Mapping

from steps.base.filenames import CONTENT, METADATA
from steps.base.files import decode
from steps.content.markdown.article_files import (
    content_file,
    metadata_file,
    read_fields,
    split_title,
)
from steps.content.model import Article


def text_in(files: Mapping[str, bytes], slug: str) -> Article:
    """A missing title or description reads as blank, so that it can be mended."""
    content, metadata = (
        decode(files.get(name, b""), f"cache/{slug}/{name}") for name in (CONTENT, METADATA)
    )
    (title, body), fields = split_title(content), read_fields(metadata)
    return Article(title, fields.get("meta_title", ""), fields.get("meta_description", ""), body)


def files_of(text: Article) -> dict[str, bytes]:
    return {CONTENT: content_file(text).encode(), METADATA: metadata_file(text).encode()}


def tidied(text: Article) -> Article:
    lines = (
        " ".join(line.split()) for line in (text.title, text.meta_title, text.meta_description)
    )
    body = re.sub(r"\r\n?", "\n", text.body).lstrip("\n").rstrip()
    title, meta_title, meta_description = lines
    return Article(title, meta_title, meta_description, f"{body}\n")
