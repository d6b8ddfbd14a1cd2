"""What the dashboard remembers is what it would work out afresh, whoever changes the store."""

import random
from contextlib import closing

from steps.build import backups, locking
from steps.build.status import recorded_statuses
from steps.engine.store import Store
from steps.engine.store.status_marks import posts_mark
from steps.reports import remembered_statuses
from steps.workspace import Workspace
from tests.releasing import publish

CHANGES = [
    "UPDATE records SET status = 'running' WHERE slug = ? AND stage = 'write'",
    "UPDATE records SET status = 'completed' WHERE slug = ?",
    "UPDATE OR IGNORE pins SET digest = 'edited' WHERE slug = ?",
    "DELETE FROM pins WHERE slug = ?",
    "DELETE FROM results WHERE slug = ? AND stage = 'article'",
    "DELETE FROM notes WHERE key = ? AND kind = 'approval'",
    "REPLACE INTO notes VALUES ('outdated', ?, '[\"A price\"]')",
    "UPDATE OR REPLACE notes SET key = 'coffee-topic-0' WHERE key = ?",
]


def test_only_what_has_changed_is_asked_again(site, monkeypatch):
    site.configure(publish={"live": {"kind": "markdown", "path": "blog"}}, rules={"min_words": 300})
    slugs, asked, chance = site.many_keywords(2), [], random.Random(3)
    site.doit()
    site.pseo("approve", "--yes")
    publish(site)
    site.pseo("backup", backup := site.root / "before.sqlite")
    remembered = remembered_statuses.RememberedStatuses()
    monkeypatch.setattr(
        remembered_statuses,
        "recorded_statuses",
        lambda workspace, rows: asked.extend(rows) or recorded_statuses(workspace, rows),
    )

    def asked_again(approving=()):
        asked.clear()
        workspace = Workspace(site.root)
        workspace.approving = frozenset(approving)
        with closing(workspace.store):
            assert remembered.current(workspace) == recorded_statuses(workspace, workspace.rows)
        return [row.slug for row in asked]

    assert (asked_again(), asked_again()) == (slugs, [])
    assert asked_again(approving=slugs[:1]) == asked_again() == slugs[:1]
    with closing(other := Store(site.root / ".pseo/store.sqlite")):
        posts = posts_mark(other)
        other._query(CHANGES[0], slugs[1:])
        assert asked_again() == slugs[1:] and posts_mark(other) == posts
        other.delete_note("posts", slugs[0])
        assert asked_again() == slugs[:1] and posts_mark(other) != posts
        with locking.acquire(Workspace(site.root)) as lock:
            assert asked_again() == slugs[1:]
        lock.release()
        for _ in range(4):
            for change in chance.sample(CHANGES, len(CHANGES)):
                other._query(change, [chance.choice(slugs)])
                asked_again()
            backups.restore(Workspace(site.root), backup)
            assert asked_again() == slugs
    site.replace("keywords.csv", "coffee topic 1", "tea")
    assert asked_again() == ["tea"]
