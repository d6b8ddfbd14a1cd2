"""`pseo build`."""

import os
import sys

import click

from steps.base.errors import InputError
from steps.build.doit_loader import run_doit
from steps.build.request import BuildRequest
from steps.build.selection import Selection
from steps.cli.options import json_option, print_json, selection_options, yes_option
from steps.engine.spending.leases import OFFLINE
from steps.graph import MODULES
from steps.workspace import Workspace

until_option = click.option(
    "--until",
    type=click.Choice(list(MODULES)),
    metavar="STAGE",
    help=f"Stop after this stage: {', '.join(MODULES)}.",
)


@click.command()
@selection_options
@until_option
@click.option(
    "--rewrite",
    is_flag=True,
    help="Rewrite more articles than budget.rewrites, or a team's newer ones.",
)
@click.option(
    "--plan", "seen", metavar="ID", help="Buy only the plan with this id, from plan --json."
)
@click.option("--jobs", "-j", type=click.IntRange(1, 512), help="Stages to run at once.")
@click.option("--batch", is_flag=True, help="Use OpenAI's Batch API: half price, but slow.")
@click.option("--no-wait", is_flag=True, help="With --batch: submit what is ready, then exit.")
@click.option("--offline", is_flag=True, help="Spend even if the remote does not answer.")
@yes_option
@json_option
def build(
    selection: Selection,
    until: str | None,
    rewrite: bool,
    seen: str | None,
    jobs: int | None,
    batch: bool,
    no_wait: bool,
    offline: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Build what is stale, through doit. The exit status is 1 if any article was not built.

    --limit counts only the articles that need work.
    """
    workspace = Workspace.find()
    os.chdir(workspace.root)
    if offline:
        os.environ[OFFLINE] = "1"
    request = BuildRequest(
        selection,
        until=until,
        rewrite=rewrite or yes,
        go_back=rewrite and not seen,  # No plan that was shown goes back.
        duplicates=yes,
        plan=seen,
        jobs=jobs,
        as_json=as_json,
    )
    if batch and seen:
        raise InputError("--plan does not go with --batch, whose plan changes with each round.")
    if batch:
        from steps.build.batch_build import build_in_batches

        status, reporter = build_in_batches(workspace, request, wait=not no_wait)
    elif no_wait:
        raise InputError("--no-wait goes with --batch.")
    else:
        status, reporter = run_doit(request)
    if as_json:
        print_json(reporter.summary.data())
    sys.exit(status)
