"""A person's changes to an article, made as they would be in cache/, with a check for conflicts."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from steps.base import filenames
from steps.base.errors import InputError, PseoError
from steps.base.files import decode, digest, fingerprint, write_atomically
from steps.content.check_report import FINDINGS
from steps.content.markdown.article_files import (
    split_front_matter,
    with_front_matter,
)
from steps.content.markdown.text_files import files_of, text_in, tidied
from steps.content.merge import merge
from steps.content.model import Article
from steps.engine.cache import Cache
from steps.engine.store.change_log import ACCEPTED, NOTES, REFUSED
from steps.graph import IMAGE, QUALITY_CHECK


class Conflict(PseoError):
    """The request is sound, but the workspace has moved on or is busy."""

    def __init__(self, message: str, **facts: object) -> None:
        super().__init__(message)
        self.facts = facts


class Saved(NamedTuple):
    version: str
    message: str


def current_file(cache: Cache, slug: str, name: str) -> bytes | None:
    """What is in the cache, or else what the next build would put back there."""
    if data := cache.targets.read(slug, name):
        return data
    stage = next(stage for stage in cache.graph.stages if stage.owns(name))
    latest = cache.records.latest(slug, stage.name)
    blob = ((latest.files if latest else {}) | cache.records.overrides(slug).pins).get(name)
    return cache.store.blob(blob) if blob else None


def text_files(cache: Cache, slug: str) -> dict[str, bytes]:
    found = {name: current_file(cache, slug, name) for name in QUALITY_CHECK.editable}
    return {name: data for name, data in found.items() if data}


def current_text(cache: Cache, slug: str) -> Article | None:
    files = text_files(cache, slug)
    return text_in(files, slug) if filenames.CONTENT in files else None


def version_of(text: Article) -> str:
    """Names one text. A paragraph break makes another; the kind of line end does not."""
    return fingerprint(vars(tidied(text)))[:12]


def _existing_text(cache: Cache, slug: str) -> Article:
    if (text := current_text(cache, slug)) is None:
        raise InputError(f"`{slug}` has no text yet. Build it first.")
    return text


def require_version(cache: Cache, slug: str, seen: str) -> None:
    if (version := version_of(_existing_text(cache, slug))) != seen:
        raise Conflict("The text has changed since you opened it. Read it again.", version=version)


def require_cover(cache: Cache, slug: str, seen: str) -> None:
    """A title card only follows the title, so only a paid cover is compared."""
    image = current_file(cache, slug, filenames.COVER) or b""
    if cache.graph.by_name[IMAGE.name].take and digest(image) != seen:
        raise Conflict("The cover has changed since you saw it. Look at it again.")


def earlier_text(cache: Cache, slug: str, version: str) -> Article | None:
    """The text in the history that `version_of` gives this name."""
    for saved in reversed(cache.records.versions(slug)):
        if filenames.CONTENT in saved.files:
            files = {name: cache.store.blob(blob) for name, blob in saved.files.items()}
            with suppress(InputError):  # One that cannot be read was never shown.
                if version_of(text := text_in(files, slug)) == version:
                    return tidied(text)
    return None


def _log(
    cache: Cache, slug: str, files: Mapping[str, bytes], origin: str, by: str, note: str = ""
) -> int:
    blobs = cache.records.save_files(files)
    return cache.records.add_version(slug, QUALITY_CHECK.name, origin, blobs, by, note)


def write_text(
    cache: Cache,
    slug: str,
    text: Article,
    origin: str = "edit",
    by: str = "",
    note: str = "",
    files: Mapping[str, bytes] | None = None,
) -> None:
    """Put a text in place, pinned, and say in the history who did so and why.

    `files` are the bytes to hold it, where more than its words are to be kept.
    """
    with cache.store.transaction(durable=True):
        cache.adopt_edits(slug)
        files = files or files_of(text)
        _log(cache, slug, files, origin, by, note)
        for name, data in files.items():
            write_atomically(cache.targets.cache / slug / name, data)
        cache.adopt_edits(slug)
        reopen_check(cache, slug)


def reopen_check(cache: Cache, slug: str) -> None:
    """A failed check says nothing of the text, or the decision, that has come after it."""
    if cache.records.record(slug, QUALITY_CHECK.name).status == "failed":
        cache.mark(slug, QUALITY_CHECK, status="pending", message="")


def save_text(
    cache: Cache, slug: str, text: Article, seen: str, by: str = "", note: str = ""
) -> Saved:
    """Save and pin an edit of the version `seen`, merged by block with any made since."""
    text = tidied(text)
    for name, value in vars(text).items():
        if not value.strip():
            raise InputError(f"The {name.replace('_', ' ')} is blank. Write one, then save.")
    with cache.store.transaction(durable=True):
        cache.adopt_edits(slug)
        current = tidied(_existing_text(cache, slug))
        base = current if version_of(current) == seen else earlier_text(cache, slug, seen)
        text, clashes = merge(base, text, current) if base else (text, [])
        if text == current:
            return Saved(version_of(current), "Nothing to save: the text is as it was.")
        if base and not clashes:
            write_text(cache, slug, text, by=by, note=note)
            also = "" if base == current else ", together with the changes made while you edited"
            return Saved(version_of(_existing_text(cache, slug)), f"Saved{also}.")
        kept = _log(cache, slug, files_of(text), REFUSED, by, note)
    raise Conflict(
        "The same part was changed while you were editing, so your edit has not replaced it. "
        f"Yours is kept in the history, as version {kept}.",
        version=version_of(current),
        kept_as=kept,
        merged=vars(text),
        clashes=[clash._asdict() for clash in clashes],
    )


def send_to_repair(cache: Cache, slug: str, notes: str, seen: str, by: str = "") -> None:
    """Each line is one finding. The next build repairs them."""
    if not (lines := [line.strip() for line in notes.splitlines() if line.strip()]):
        raise InputError("Say what is wrong, quoting the words you mean.")
    listed = "".join(f"- {line.removeprefix('- ')}\n" for line in lines)
    with cache.store.transaction(durable=True):
        _decide(cache, slug, seen, "repair_needed", f"\n{FINDINGS}\n\n{listed}")
        _log(cache, slug, text_files(cache, slug), NOTES, by, "\n".join(lines))


def accept(cache: Cache, slug: str, seen: str, by: str = "") -> None:
    """Pass a text that failed its check. The next build records the override."""
    with cache.store.transaction(durable=True):
        _decide(cache, slug, seen, "pass", "")
        _log(cache, slug, text_files(cache, slug), ACCEPTED, by)
        reopen_check(cache, slug)


def _decide(cache: Cache, slug: str, seen: str, decision: str, addition: str) -> None:
    cache.adopt_edits(slug)
    require_version(cache, slug, seen)
    latest = cache.records.latest(slug, QUALITY_CHECK.name)
    if not (latest and filenames.REPORT in latest.files):
        raise InputError(f"`{slug}` has not been checked yet. Build it first.")
    waiting = cache.records.overrides(slug).decision  # Notes that no build has taken yet are kept.
    report = cache.store.blob(waiting.digest if waiting else latest.files[filenames.REPORT])
    fields, body = split_front_matter(decode(report, filenames.REPORT))
    edited = with_front_matter(fields | {"decision": decision}, body + addition)
    # Put back first, or notes that are sent again after a failed repair would be no edit.
    cache.targets.write(slug, filenames.REPORT, report)
    write_atomically(cache.targets.cache / slug / filenames.REPORT, edited.encode())
    cache.adopt_edits(slug)
