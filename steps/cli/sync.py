"""`pseo sync`."""

import click

from steps.base.messages import count, some
from steps.build.syncing import sync_everything
from steps.cli.options import json_option, print_json
from steps.workspace import Workspace


@click.command()
@click.option("--all", "everything", is_flag=True, help="Also fetch every old version and reply.")
@click.option("--resend", is_flag=True, help="Mend a remote that has lost or damaged objects.")
@json_option
def sync(everything: bool, resend: bool, as_json: bool) -> None:
    """Send your changes to the remote, with any edits in cache/, and take in everybody else's.

    Other commands do this by themselves. This one fails if the remote cannot be used.
    """
    done = sync_everything(Workspace.find(), everything, resend)
    if as_json:
        return print_json(done._asdict())
    if done.received:
        click.echo(
            f"Took in changes to {count(len(done.received), 'article')}: {some(done.received)}. "
            "`doit` brings cache/ up to date."
        )
    if done.conflicts:
        click.echo(f"In conflict: {some(list(done.conflicts))}. `pseo status` says more.")
    click.echo(f"{'Sent your changes. ' * done.sent}This store is in step with {done.remote}.")
