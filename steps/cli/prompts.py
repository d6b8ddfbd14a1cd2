"""`pseo prompts update`."""

import click

from steps.base.messages import count, printable, some
from steps.cli.options import json_option, open_workspace, print_json
from steps.editorial.prompt_update import update_prompts


@click.group()
def prompts() -> None:
    """Look after the files in prompts/."""


@prompts.command()
@click.option("--rewrite", is_flag=True, help="Have the next build write unpinned articles anew.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@json_option
def update(rewrite: bool, dry_run: bool, as_json: bool) -> None:
    """Replace the prompts that you never edited with this release's, and show a diff for the rest.

    Finished articles stay as they are unless you give --rewrite.
    """
    done = update_prompts(open_workspace(), rewrite=rewrite, dry_run=dry_run)
    if as_json:
        print_json(vars(done))
        return
    for difference in done.edited.values():
        click.echo(printable(difference) + "\n")
    if done.edited:
        click.echo(f"Left as you edited them: {', '.join(done.edited)}.")
    verb = "Would replace" if dry_run else "Replaced"
    click.echo(f"{verb} {', '.join(done.replaced)}." if done.replaced else "No prompt to replace.")
    if done.to_rewrite:
        articles, will = count(len(done.to_rewrite), "article"), "would" if dry_run else "will"
        click.echo(
            f"The next build {will} write {articles} anew: {some(done.to_rewrite)}. "
            "`pseo plan` gives the price."
        )
    elif done.replaced:
        click.echo("Finished articles stay as they are; new ones use the new prompts.")
