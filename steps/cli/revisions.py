"""`pseo revise`, `pseo proposals`, `pseo accept` and `pseo reject`."""

import getpass
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from textwrap import indent
from typing import Any

import click

from steps.base.errors import InputError
from steps.base.messages import count, printable
from steps.base.slow_work import counted
from steps.build.free_rebuild import follow_edits
from steps.build.planning import open_cache
from steps.build.selection import Selection
from steps.cli.build import build
from steps.cli.options import (
    confirm,
    json_option,
    open_workspace,
    print_json,
    selection_options,
    yes_option,
)
from steps.content.revision.proposal import Proposal
from steps.editorial import proposals as deciding
from steps.editorial.editing import Conflict
from steps.editorial.revision_orders import ask_for_revision
from steps.workspace import Workspace

by_option = click.option("--by", default=getpass.getuser, help="Who. Default: your login name.")
edit_option = click.option(
    "--edit", "ids", multiple=True, metavar="ID", help="Only this edit or proposal. Repeatable."
)


@click.command()
@selection_options
@click.option("--note", required=True, help="What should change.")
@click.option(
    "--source", "sources", multiple=True, help="A URL or file to add to the row. Repeatable."
)
@click.option("--no-build", is_flag=True, help="Leave the work for the next build.")
@by_option
@yes_option
@json_option
@click.pass_context
def revise(
    context: click.Context,
    selection: Selection,
    note: str,
    sources: tuple[str, ...],
    no_build: bool,
    by: str,
    yes: bool,
    as_json: bool,
) -> None:
    """Have finished articles changed as a note asks, and in nothing else.

    A text that someone has edited or approved gets a proposal. Any other is changed at once.
    """
    workspace = open_workspace()
    if selection.is_everything:
        raise InputError("Name the slugs, or choose articles with --status, --pillar or --cluster.")
    rows = selection.rows(workspace)
    if not selection.slugs:
        confirm(f"Pay to revise {count(len(rows), 'article')}?", yes)
    ask_for_revision(workspace, rows, note, sources, by)
    slugs = tuple(row.slug for row in rows)
    if not no_build:
        context.invoke(build, slugs=slugs, as_json=as_json)
    elif as_json:
        print_json({"asked": slugs})
    else:
        click.echo(f"The next build revises {count(len(rows), 'article')}. `pseo plan` prices it.")


@click.command()
@selection_options
@json_option
def proposals(selection: Selection, as_json: bool) -> None:
    """Show the edits that wait for you, each with its reason and evidence."""
    found = _waiting(open_workspace(), selection)
    if as_json:
        listed = [{"slug": slug} | each.data() for slug in found for each in found[slug]]
        print_json({"proposals": listed})
        return
    for slug, waiting in found.items():
        for proposal in waiting:
            click.echo(printable("\n".join(_lines(slug, proposal))) + "\n")
    edits = sum(len(proposal.edits) for waiting in found.values() for proposal in waiting)
    click.echo(
        f"{count(edits, 'edit')} in {count(len(found), 'article')}. Decide with `pseo accept SLUG` "
        "or `pseo reject SLUG`, and add --edit ID for one edit."
        if found
        else "No proposal waits."
    )


def _lines(slug: str, proposal: Proposal) -> Iterator[str]:
    yield f"{slug}: {proposal.reason}{'' if proposal.clean else ' (not clean)'}"
    for edit in proposal.edits:
        where = (
            f"under “{edit.heading}”" if edit.heading else f"in the {edit.part.replace('_', ' ')}"
        )
        yield f"  edit {edit.id}, {where}"
        yield from (f"    Why: {reason}" for reason in edit.reasons if reason != proposal.reason)
        if edit.after == edit.before:
            yield indent(edit.before, "      ")
            yield "    No new text was made. Edit this part yourself, or reject to let it stand."
        else:
            yield indent(edit.before, "    - ")
            yield indent(edit.after or "(deleted)", "    + ")
        yield from (f"    Evidence: {' '.join(text.split())[:300]}" for text in edit.evidence)
        yield from (f"    Problem: {problem}" for problem in edit.problems)


@click.command()
@selection_options
@edit_option
@click.option("--approve", is_flag=True, help="Also approve the text that results.")
@click.option("--force", is_flag=True, help="Also accept edits that are not clean.")
@by_option
@yes_option
@json_option
def accept(
    selection: Selection,
    ids: tuple[str, ...],
    approve: bool,
    force: bool,
    by: str,
    yes: bool,
    as_json: bool,
) -> None:
    """Apply proposed edits. A live page changes only when you publish it again."""
    from steps.publishing.approval import approve_all

    workspace = open_workspace()
    cache, slugs = open_cache(workspace), _to_decide(workspace, selection, ids, "Accept", yes)
    results = _decide(slugs, lambda slug: deciding.accept(workspace, cache, slug, ids, by, force))
    rows = [workspace.row(result["slug"]) for result in results if result["edits"]]
    outcomes = (
        (approve_all(workspace, rows, by) if approve else follow_edits(workspace, rows))
        if rows
        else {}
    )
    for result in (result for result in results if result["edits"]):
        left = outcomes.get(result["slug"])
        result["approved"] = approve and not isinstance(left, str)
        if isinstance(left, str):
            result["message"] = f"Not approved. {left}" if approve else left
    _report(results, "accepted", as_json)
    sys.exit(int(not all(r["edits"] and r.get("approved") == approve for r in results)))


@click.command()
@selection_options
@edit_option
@yes_option
@json_option
def reject(selection: Selection, ids: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Drop proposed edits. The text and its approval stand, and it is no longer outdated."""
    workspace = open_workspace()
    cache, slugs = open_cache(workspace), _to_decide(workspace, selection, ids, "Reject", yes)
    results = _decide(slugs, lambda slug: deciding.reject(workspace, cache, slug, ids))
    _report(results, "rejected", as_json)
    sys.exit(int(not all(result["edits"] for result in results)))


def _waiting(workspace: Workspace, selection: Selection) -> dict[str, list[Proposal]]:
    def say(slug: str, message: str) -> None:
        click.echo(printable(f"{slug}: {message}"), err=True)

    slugs = [row.slug for row in replace(selection, limit=None).rows_or_none(workspace)]
    found = deciding.all_waiting(workspace, open_cache(workspace, say), slugs)
    return dict(list(found.items())[: selection.limit])


def _to_decide(
    workspace: Workspace, selection: Selection, ids: Sequence[str], verb: str, yes: bool
) -> list[str]:
    if ids and len(selection.slugs) != 1:
        raise InputError("--edit goes with the slug of one article.")
    found = _waiting(workspace, selection)
    if selection.slugs:
        return [row.slug for row in selection.rows(workspace)]
    if found:
        confirm(f"{verb} the proposals of {count(len(found), 'article')}?", yes)
    return list(found)


def _decide(
    slugs: Sequence[str], decide: Callable[[str], deciding.Decided]
) -> list[dict[str, Any]]:
    """One article's refusal does not stop the others."""
    results: list[dict[str, Any]] = []
    for slug in counted("Deciding proposals", slugs):
        try:
            edits, waiting = decide(slug)
        except (InputError, Conflict) as refusal:
            results.append({"slug": slug, "edits": [], "message": str(refusal)})
        else:
            left = sum(len(proposal.edits) for proposal in waiting)
            message = f"Still to decide: {count(left, 'edit')}." * bool(left)
            results.append({"slug": slug, "edits": [edit.id for edit in edits], "message": message})
    return results


def _report(results: Sequence[dict[str, Any]], verb: str, as_json: bool) -> None:
    if as_json:
        print_json({"articles": results})
        return
    for result in results:
        done = (
            f"{count(len(result['edits']), 'edit')} {verb}"
            if result["edits"]
            else f"nothing {verb}"
        )
        approved = ", and the text approved" * result.get("approved", False)
        click.echo(printable(f"{result['slug']}: {done}{approved}. {result['message']}".strip()))
    if not results:
        click.echo("No proposal waits.")
