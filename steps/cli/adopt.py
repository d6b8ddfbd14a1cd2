"""`pseo adopt`."""

import sys
from collections import Counter

import click

from steps.base.errors import InputError
from steps.base.messages import count, printable
from steps.cli.options import confirm, json_option, open_workspace, print_json, yes_option
from steps.publishing import adoption
from steps.publishing.adoption import Adoption


@click.command()
@click.argument("posts", nargs=-1, metavar="[URL or SLUG]...")
@click.option("--from", "env", required=True, help="A Markdown, WordPress or Ghost environment.")
@click.option("--all", "everything", is_flag=True, help="Every published post.")
@click.option("--pattern", default="", help="A Markdown post's address, as in /{year}/{slug}/.")
@click.option("--dry-run", is_flag=True, help="List the posts; adopt nothing.")
@yes_option
@json_option
def adopt(
    posts: tuple[str, ...],
    env: str,
    everything: bool,
    pattern: str,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Make articles of posts that pseo did not write. Nothing is bought, or changed on the site."""
    if bool(posts) == everything:
        raise InputError("Either name the posts by URL or slug, or add --all.")

    def ask(due: list[Adoption]) -> None:
        if everything:
            confirm(f"Adopt {count(len(due), 'post')}, such as {due[-1].url}?", yes)

    results = adoption.adopt(
        open_workspace(), env, posts, pattern=pattern, dry_run=dry_run, confirm=ask
    )
    if as_json:
        print_json({"environment": env, "dry_run": dry_run, "posts": list(map(vars, results))})
    else:
        for each in results:
            action = f"would be {each.action}" if dry_run else each.action
            line = " ".join(filter(None, [f"{each.slug or each.post}: {action}", each.url]))
            click.echo(printable("\n  ".join(filter(None, [line, each.message]))))
        tally = Counter(each.action for each in results)
        totals = ", ".join(f"{n:,} {action}" for action, n in tally.items()) or "no posts"
        click.echo(f"{env}{' (a dry run), if run' * dry_run}: {totals}.")
    sys.exit(int(bool(posts) and any(each.action == "skipped" for each in results)))
