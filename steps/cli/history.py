"""`pseo history`, `pseo reset` and `pseo retry`."""

import click

from steps.base.errors import InputError
from steps.base.messages import count
from steps.build import planning
from steps.build.selection import Selection
from steps.cli.build import build
from steps.cli.options import (
    complete_slug,
    confirm,
    json_option,
    open_workspace,
    print_json,
    print_table,
    selection_options,
    yes_option,
)
from steps.editorial import history as versions
from steps.workspace import Workspace
from steps.workspace.row import Row


@click.command()
@click.argument("slug", shell_complete=complete_slug)
@click.option("--show", type=int, metavar="N", help="Print version N.")
@click.option("--diff", type=int, metavar="N", help="Compare version N with the cache.")
@click.option("--to", type=int, metavar="M", help="With --diff: compare with version M instead.")
@click.option("--restore", type=int, metavar="N", help="Bring version N back, and pin it.")
@json_option
def history(
    slug: str,
    show: int | None,
    diff: int | None,
    to: int | None,
    restore: int | None,
    as_json: bool,
) -> None:
    """List, compare and restore an article's versions."""
    workspace = open_workspace()
    cache = planning.open_cache(workspace)
    if not (found := versions.versions(cache, slug)):
        workspace.row(slug)  # A removed row keeps its history; an unknown slug is an error.
    if show is not None:
        for data in versions.contents(cache, versions.version(cache, slug, show)).values():
            click.echo(data, nl=False)
    elif diff is not None:
        click.echo(versions.compare(cache, slug, diff, to) or "No difference.")
    elif restore is not None:
        outcome = versions.restore(cache, slug, restore)
        click.echo(f"{outcome} Run `doit` to rebuild what follows from it.")
    elif as_json:
        print_json([vars(version) for version in found])
    else:
        print_table(
            ("version", "saved (UTC)", "from", "files", ""),
            (
                (
                    v.id,
                    v.saved[:19].replace("T", " "),
                    v.origin,
                    ", ".join(v.files),
                    "current" * v.current,
                )
                for v in found
            ),
        )


def _chosen(workspace: Workspace, selection: Selection) -> list[Row]:
    if selection.is_everything:
        raise InputError("Name the slugs, or choose articles with --status, --pillar or --cluster.")
    return selection.rows(workspace)


@click.command()
@selection_options
@click.option(
    "--only", multiple=True, type=click.Choice(list(versions.PINNABLE)), help="Repeatable."
)
@yes_option
def reset(selection: Selection, only: tuple[str, ...], yes: bool) -> None:
    """Unpin edited files, so that a build generates them again. Edits stay in the history."""
    workspace = open_workspace()
    rows, cache = _chosen(workspace, selection), planning.open_cache(workspace)
    if not selection.slugs:
        confirm(f"Unpin {count(len(rows), 'article')}?", yes)
    for row in rows:
        unpinned = versions.reset(cache, row.slug, only or versions.PINNABLE)
        click.echo(f"{row.slug}: unpinned {', '.join(unpinned) or 'nothing'}")


@click.command()
@selection_options
@click.option("--cover", is_flag=True, help="Buy a new cover, not a new draft.")
@click.option("--no-build", is_flag=True, help="Leave the work for the next build.")
@yes_option
@click.pass_context
def retry(
    context: click.Context, selection: Selection, cover: bool, no_build: bool, yes: bool
) -> None:
    """Buy a new draft. An article that stopped for another reason only goes on from there."""
    workspace = open_workspace()
    rows, cache = _chosen(workspace, selection), planning.open_cache(workspace)
    if not selection.slugs:
        confirm(f"Retry {count(len(rows), 'article')}? A new draft is paid for again.", yes)
    with workspace.store.transaction():
        asked = {row.slug: versions.retry(cache, row, cover) for row in rows}
    for slug, what in asked.items():
        click.echo(f"{slug}: asking for {what}")
    if not no_build:
        context.invoke(build, slugs=tuple(asked))
