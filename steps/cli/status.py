"""`pseo status`."""

from collections import Counter

import click

from steps.base.messages import count
from steps.build.selection import Selection
from steps.build.status import ArticleStatus, near_duplicate_pairs, statuses
from steps.cli.csv_output import csv_option, print_csv, usd
from steps.cli.options import (
    json_option,
    open_workspace,
    print_json,
    print_table,
    selection_options,
)
from steps.workspace.releases.orphans import describe_orphans, orphans
from steps.workspace.store_id import require_store

LISTED_PAIRS = 20
COLUMNS = "slug keyword pillar cluster status review place spent_usd unpriced_calls notes".split()


@click.command()
@selection_options
@csv_option
@json_option
def status(selection: Selection, as_csv: bool, as_json: bool) -> None:
    """Show where each article stands."""
    workspace = open_workspace()
    require_store(workspace.root, workspace.store)
    for line in describe_orphans(workspace.store, workspace.rows):
        click.echo(line, err=as_json or as_csv)
    rows = selection.rows(workspace)
    articles, pairs = statuses(workspace, rows), near_duplicate_pairs(workspace, rows)
    if as_json:
        alike = [{"slugs": [one, other], "similarity": share} for one, other, share in pairs]
        print_json(
            {
                "articles": [article.data() for article in articles],
                "near_duplicates": alike,
                "orphans": [each._asdict() for each in orphans(workspace.store, workspace.rows)],
            }
        )
        return
    if as_csv:
        return print_csv(COLUMNS, map(_csv_row, articles))
    print_table(
        ("slug", "status", "review", "spent", "notes"),
        ((a.row.slug, a.status, a.decision, a.spent.cost, _notes(a)) for a in articles),
    )
    click.echo()
    for one, other, share in pairs[:LISTED_PAIRS]:
        click.echo(f"Near-duplicates: {one} and {other} share {share:.0%} of their phrases.")
    if pairs[LISTED_PAIRS:]:
        click.echo(f"...and {len(pairs) - LISTED_PAIRS:,} more pairs; --json lists all.")
    tally = Counter[str](article.status for article in articles)
    if selection.is_everything:
        tally.update(row.state for row in workspace.rows if row.state != "write")
    tally.update(
        s
        for s in ("approved", "published", "behind", "withdrawn", "outdated", "conflict")
        for a in articles
        if a.has(s)
    )
    click.echo(", ".join(f"{number:,} {state}" for state, number in tally.items()))


def _csv_row(article: ArticleStatus) -> list[object]:
    row, spent = article.row, article.spent
    state = article.status, article.decision, article.place
    cost = usd(spent.settled_micro_usd), spent.unknown_calls
    return [row.slug, row.keyword, row.pillar, row.cluster, *state, *cost, _notes(article)]


def _notes(article: ArticleStatus) -> str:
    cause = " ".join(article.message.split("\n")[:2])[:160]
    notes = ["pinned" * bool(article.pinned)]
    if article.warnings:
        notes.append(count(len(article.warnings), "warning"))
    if approval := article.release.approval:
        changed = f"changed since approval ({', '.join(approval.changed)})"
        notes.append(f"approved by {approval.by}" if approval.valid else changed)
    for name, copy in article.release.published.items():
        day = f" for {copy.published[:10]}" * (copy.state == "scheduled")
        notes.append(f"{name}: {copy.state}{day}{', behind' * copy.behind}")
    notes += [f"{name}: withdrawn" for name in article.release.withdrawn]
    notes += [f"outdated: {change[:160]}" for change in article.release.outdated[:1]]
    notes += [f"conflict: {each}" for each in article.release.conflicts[-1:]]
    notes.append(cause and f"{article.stage}: {cause}")
    return "; ".join(filter(None, notes))
