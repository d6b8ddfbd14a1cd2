"""pseo add, import and pick."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, astuple
from functools import wraps
from pathlib import Path
from typing import Any

import click

from steps.cli.options import complete_slug, json_option, open_workspace, print_json, print_table
from steps.editorial.imports.keyword_export import Reading
from steps.editorial.imports.keyword_import import KeywordImport, import_keywords
from steps.editorial.picking import Filter, add_keyword, most_searched, pick
from steps.workspace.row import Row
from steps.workspace.sheets.sheet_file import read_limited

Command = Callable[..., Any]
SHOWN = 20


def _pairs(ctx: click.Context, option: click.Parameter, values: Sequence[str]) -> dict[str, str]:
    """NAME=HEADING, where a lone heading is its own name."""
    split = (value.partition("=") for value in values)
    return {name.strip(): (heading if sign else name).strip() for name, sign, heading in split}


def table_options(command: Command) -> Command:
    """How to read an export whose headings, sheet or encoding are not plain to see."""
    column = click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=HEADING",
        callback=_pairs,
        help="Read a field from this heading or column number. FIELD= leaves it out.",
    )
    sheet = click.option("--sheet", help="The sheet of a workbook, or the file in a zip.")
    encoding = click.option("--encoding", help="For a file that is not Unicode, such as cp1252.")
    return column(sheet(encoding(command)))


def filter_options(command: Command) -> Command:
    @click.option("--min-volume", type=click.IntRange(min=0), help="At least this many searches.")
    @click.option("--max-difficulty", type=click.IntRange(0, 100), help="At most this difficulty.")
    @click.option("--keep-unknown", is_flag=True, help="Let a blank figure pass these filters.")
    @click.option("--limit", type=click.IntRange(min=1), help="Only this many, by volume.")
    @wraps(command)
    def with_filter(**options: Any) -> Any:
        wanted = Filter(**{key: options.pop(key) for key in asdict(Filter())})
        return command(wanted=wanted, **options)

    return with_filter


def print_mapping(mapping: Mapping[str, str]) -> None:
    print_table(["Field", "Read from"], mapping.items())


def _print_rows(rows: Sequence[Row]) -> None:
    shown = [(row.slug, row.keyword, row.volume, row.difficulty) for row in rows[:SHOWN]]
    print_table(["Slug", "Keyword", "Volume", "Difficulty"], shown)
    if len(rows) > SHOWN:
        click.echo(f"and {len(rows) - SHOWN:,} more")


def _print_changes(report: KeywordImport) -> None:
    """Every cell that was replaced is listed, since its old value is nowhere else."""
    shown, cells = report.updated or report.kept[:SHOWN], len(report.updated or report.kept)
    if not shown:
        return
    click.echo()
    print_table(["Slug", "Column", "Old", "New"], map(astuple, shown))
    differ = f"{cells:,} changed cell{'s' * (cells > 1)}"
    if report.updated:
        click.echo(f"\nTook {differ}. `pseo plan` shows what that changes, and the price.")
    else:
        more = f"and {cells - SHOWN:,} more\n" * (cells > SHOWN)
        click.echo(f"{more}\nKept the old value of {differ}. Add --update to take the new.")


def _from_root(source: str, root: Path) -> str:
    """A path is typed from the current folder, and stored from the workspace's."""
    if "://" in source or not Path(source).exists():
        return source
    path = Path(source).resolve()
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


@click.command()
@click.argument("words", metavar="KEYWORD", nargs=-1, required=True)
@click.option("--source", "sources", multiple=True, help="A URL or file to research from.")
@click.option("--slug", help="The folder's name, instead of one made from the keyword.")
@click.option("--format", help="The kind of article.")
@click.option("--pillar", help="The pillar it belongs to.")
@click.option("--cluster", help="The cluster it belongs to.")
@click.option("--country", help="A two-letter code, when it is not the site's.")
@click.option("--language", help="A language code, when it is not the site's.")
@json_option
def add(words: Sequence[str], sources: Sequence[str], as_json: bool, **columns: str | None) -> None:
    """Add a keyword to keywords.csv, to be written by the next build."""
    if len(words) > 1 and any(" " in word for word in words):
        raise click.UsageError("Add one keyword at a time. `pseo import` reads a list of them.")
    workspace = open_workspace()
    added = add_keyword(
        workspace,
        " ".join(words),
        [_from_root(source, workspace.root) for source in sources],
        **{name: value for name, value in columns.items() if value},
    )
    if as_json:
        return print_json(added.data())
    click.echo(f"{added.message} Build it with: pseo build {added.row.slug}")


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@table_options
@click.option(
    "--keep",
    multiple=True,
    metavar="[NAME=]HEADING",
    callback=_pairs,
    help="Keep this column as data for the writer.",
)
@click.option("--keyword", "template", help='Make keywords from columns: "{service} {city}".')
@click.option("--update", is_flag=True, help="Take changed cells for rows that are already there.")
@filter_options
@json_option
def import_(file: Path, wanted: Filter, update: bool, as_json: bool, **reading: Any) -> None:
    """Add the keywords in FILE to keywords.csv, as ideas, which cost nothing.

    FILE is an export from Ahrefs, Semrush, Keyword Planner or Search Console, any other CSV, TSV,
    xlsx or zip, or a list with one keyword a line.
    """
    workspace = open_workspace()
    report = import_keywords(
        workspace.root,
        workspace.store,
        workspace.settings.site,
        file.name,
        read_limited(file),
        Reading(**reading),
        wanted,
        update,
    )
    if as_json:
        return print_json(asdict(report))
    print_mapping(
        report.mapping | ({"(not read)": ", ".join(report.unused)} if report.unused else {})
    )
    click.echo(f"\nRead {report.read:,} from {report.table}; added {len(report.added):,} as ideas.")
    for count, text in (
        (report.repeated, "repeated in the file"),
        (report.known, "already in keywords.csv"),
        (report.filled, "of those had blank cells filled in"),
        (report.filtered - report.no_figure, "left out by the filters"),
        (report.no_figure, "left out for a blank figure; --keep-unknown lets them in"),
        (len(report.rejected), "left out as unusable:"),
    ):
        if count:
            click.echo(f"  {count:,} {text}")
    for reason in report.rejected[:SHOWN]:
        click.echo(f"    {reason}")
    _print_changes(report)
    if report.added:
        click.echo("Choose which to write with `pseo pick`.")


@click.command("pick")
@click.argument("names", metavar="[SLUG]...", nargs=-1, shell_complete=complete_slug)
@click.option("--pillar", help="Only ideas in this pillar.")
@click.option("--cluster", help="Only ideas in this cluster.")
@filter_options
@click.option("--all", "everything", is_flag=True, help="Pick every idea.")
@json_option
def pick_(
    names: Sequence[str], wanted: Filter, everything: bool, as_json: bool, **group: str | None
) -> None:
    """Turn ideas into work, by slug, keyword or filter. With none of these, list the ideas."""
    workspace = open_workspace()
    picking = bool(names or everything or any(group.values()) or wanted.narrows)
    if picking:
        rows = pick(workspace.root, workspace.store, wanted, names, **group)
    else:
        rows = most_searched([row for row in workspace.rows if row.state == "idea"])
    if as_json:
        return print_json({"picked" if picking else "ideas": [asdict(row) for row in rows]})
    if not rows:
        return click.echo(
            "No idea matches."
            if picking
            else "No ideas yet. `pseo ideas` and `pseo import` add some."
        )
    _print_rows(rows)
    click.echo(
        f"\nPicked {len(rows):,}. `pseo plan` shows the price, and `pseo build` writes them."
        if picking
        else "\nNothing was picked. Name slugs, or use --limit, --min-volume or --all."
    )
