"""Options and output that several commands share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from steps.base.error_messages import EXPECTED
from steps.base.errors import InputError
from steps.base.files import to_json
from steps.base.messages import printable
from steps.build.selection import STATUSES, Selection

if TYPE_CHECKING:
    from steps.workspace import Workspace

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Answer yes to any question.")


def complete_slug(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """For the shell's Tab key, which has nowhere to show an error."""
    from steps.workspace import Workspace

    with suppress(*EXPECTED):
        return [row.slug for row in Workspace.find().rows if row.slug.startswith(start)]
    return []


def selection_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command one `selection` argument, made from slugs and filters."""

    @click.argument("slugs", nargs=-1, shell_complete=complete_slug)
    @click.option("--pillar", help="Only articles in this pillar.")
    @click.option("--cluster", help="Only articles in this cluster.")
    @click.option("--status", type=click.Choice(STATUSES), help="Only articles in this state.")
    @click.option("--limit", type=click.IntRange(min=1), help="At most this many articles.")
    @wraps(command)
    def with_selection(**options: Any) -> Any:
        chosen = {
            key: options.pop(key) for key in ("slugs", "pillar", "cluster", "status", "limit")
        }
        return command(selection=Selection(**chosen), **options)

    return with_selection


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"{question} There is no terminal to ask; add --yes to go ahead.")
    click.confirm(question, abort=True)


def print_json(value: object) -> None:
    click.echo(to_json(value), nl=False)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned plain text, which stays quick for 10,000 rows and is easy to grep."""
    from rich.cells import cell_len

    def shown(cell: object) -> str:
        return "" if cell is None else printable(str(cell)).replace("\n", " ")

    lines = [[shown(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    padded = (
        "  ".join(c + " " * (width - cell_len(c)) for c, width in zip(line, widths, strict=True))
        for line in lines
    )
    click.echo("\n".join(line.rstrip() for line in padded))


def open_workspace() -> "Workspace":
    """The one that the command is run in, in step with its remote until the command ends."""
    from steps.sync import synced
    from steps.workspace import Workspace

    workspace = Workspace.find()
    click.get_current_context().with_resource(synced(workspace))
    return workspace
