"""`pseo costs`."""

import click

from steps.build.selection import Selection
from steps.cli.csv_output import csv_option, print_csv
from steps.cli.options import (
    json_option,
    open_workspace,
    print_json,
    print_table,
    selection_options,
)
from steps.engine.store.costs import GROUPS, Spending, ledger_rows, spent_by


@click.command()
@selection_options
@click.option("--by", "groups", multiple=True, type=click.Choice(list(GROUPS)), help="Repeatable.")
@click.option("--calls", is_flag=True, help="List the ledger, a row for each call.")
@csv_option
@json_option
def costs(
    selection: Selection, groups: tuple[str, ...], calls: bool, as_csv: bool, as_json: bool
) -> None:
    """Show what was spent, by article unless --by says otherwise."""
    workspace, groups = open_workspace(), groups or ("article",)
    slugs = None if selection.is_everything else [row.slug for row in selection.rows(workspace)]
    total = spent_by(workspace.store, (), slugs)[()]
    grouped = {} if calls else spent_by(workspace.store, groups, slugs)
    rows = (
        ledger_rows(workspace.store, slugs)
        if calls
        else [dict(zip(groups, key, strict=True)) | vars(spent) for key, spent in grouped.items()]
    )
    header = list(rows[0]) if rows else [*groups, *vars(total)]
    if as_json:
        print_json({"rows": rows, "total": vars(total)})
    elif as_csv:
        print_csv(header, (row.values() for row in rows))
    elif calls:
        print_table(header, (list(row.values()) for row in rows))
    else:
        grouped[("total", *[""] * (len(groups) - 1))] = total
        print_table(
            (*groups, "calls", "tokens in", "tokens out", "search units", "cost"),
            ((*key, *_figures(spent)) for key, spent in grouped.items()),
        )


def _figures(spent: Spending) -> list[str]:
    counts = (spent.calls, spent.input_tokens, spent.output_tokens, spent.search_units)
    return [*(f"{number:,}" for number in counts), spent.cost]
