""".pseo-id, which is committed, so that a workspace knows when its store is gone."""

import uuid
from pathlib import Path

from steps.base.errors import InputError
from steps.base.files import read_text, write_atomically
from steps.base.remedies import Remedy
from steps.engine.store import Store
from steps.engine.store.costs import last_entry

FILE = ".pseo-id"
NOTE = ("store", "id")
COMMENT = "# Commit this file. With it, pseo notices a missing store before it buys anything again."
RESTORE = f"Copy the .pseo/ folder back. {Remedy.RESTORE_STORE}"


def _written(root: Path) -> str | None:
    if not (root / FILE).exists():
        return None
    lines = map(str.strip, read_text(root / FILE).split("\n"))
    return next((line for line in lines if line and line[0] != "#"), None)


def expected(root: Path, store: Store) -> str | None:
    """The id that a remote must have, if this workspace has one yet."""
    return store.note(*NOTE) or _written(root)


def is_lost(root: Path, store: Store) -> bool:
    """A store with purchases and no id is from before there were ids, and is believed."""
    return bool(_written(root) and not store.note(*NOTE) and not last_entry(store))


def require_store(root: Path, store: Store) -> None:
    written, own = _written(root), store.note(*NOTE)
    if is_lost(root, store) and store.has_remote:
        raise InputError(
            f"This workspace has bought articles before (see {FILE}), but the remote has not "
            "given this clone their store, so all would be bought again. Check `remote.url` in "
            "pseo.toml, and that a clone which has the articles has synced with it."
        )
    if is_lost(root, store):
        raise InputError(
            f"This workspace has bought articles before (see {FILE}), but its store in .pseo/ is "
            f"missing or empty, so all would be bought again. {RESTORE} {Remedy.NEW_STORE}"
        )
    if written and own and written != own:
        raise InputError(
            f"The store in .pseo/ is not the one that {FILE} names, so articles could be bought "
            f"twice. {RESTORE} To go on with this store, delete {FILE}."
        )


def mark_store(root: Path, store: Store) -> None:
    """Before a purchase. The store learns its id first, so a crash cannot make it look lost."""
    with store.transaction(durable=True):
        require_store(root, store)
        if not (own := store.note(*NOTE)):
            store.save_note(*NOTE, own := _written(root) or uuid.uuid4().hex)
    if _written(root) != own:
        write_atomically(root / FILE, f"{COMMENT}\n{own}\n".encode())


def follow(root: Path, store: Store) -> None:
    """A person has chosen this store, so the file names it, whichever it named before."""
    if store.note(*NOTE):
        (root / FILE).unlink(missing_ok=True)
    if last_entry(store):
        mark_store(root, store)
