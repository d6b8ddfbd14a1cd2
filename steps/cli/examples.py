"""The examples that end each command's help, and so stand in docs/commands.md."""

from collections.abc import Iterator

import click

# A command's path: {what the user wants: the arguments after the path}.
EXAMPLES = {
    "init": {
        "Start a site with no sample keyword": "--empty my-site",
    },
    "doctor": {
        "Check the set-up": "",
        "Also find out whether each account has credit": "--spend",
    },
    "add": {
        "Add one keyword": '"how to descale a kettle"',
        "Write from your own notes too": '"cold brew ratio" --source sources/notes.md',
    },
    "import": {
        "Import the keywords that are worth a look": "export.csv --min-volume 100",
        "Make a keyword from each row of a table": 'towns.csv --keyword "{service} {city}"',
        "Take its new prices": 'towns.csv --keyword "{service} {city}" --keep price --update',
    },
    "ideas": {
        "See the price, then add 40 ideas": '"cold brew coffee"',
        "Only see the price of 100": '"cold brew coffee" --limit 100 --dry-run',
    },
    "pick": {
        "List the ideas": "",
        "Pick the ten most searched of the easy ones": "--max-difficulty 30 --limit 10",
    },
    "cluster": {
        "See the advice, for free": "",
        "Buy up to 50 missing searches, and record the advice": "--search --limit 50 --apply",
    },
    "links import": {
        "Add your blog's pages": "https://example.com/sitemap.xml --include /blog/",
        "Add a folder of Markdown posts": '../site/content/posts --pattern "/blog/{slug}/"',
    },
    "links suggest": {
        "See which pages could link to a new article": "cold-brew-ratio",
        "Export every suggestion": "--csv",
        "Propose them for the posts that you adopted": "--propose",
    },
    "links report": {
        "Find orphans and dead links": "--check",
    },
    "prompts update": {
        "See what an upgrade would change": "--dry-run",
    },
    "plan": {
        "Price the next build": "",
        "See why one article is stale": "cold-brew-ratio --tasks",
        "Export the plan for a spreadsheet": "--csv",
    },
    "outline": {
        "Propose one outline": "cold-brew-ratio",
        "Propose one for each article of a cluster": "--cluster Recipes",
    },
    "build": {
        "Build the first five articles that need work": "--limit 5",
        "Make the briefs, and buy no draft": "--until analysis",
        "Submit a batch, and come back for it later": "--batch --no-wait",
    },
    "try": {
        "Judge another model on five articles": "--set text.model=gpt-6.2-sol",
        "Judge reworded prompts on one": "cold-brew-ratio --prompts new-prompts",
    },
    "status": {
        "See why articles failed": "--status failed",
    },
    "costs": {
        "See what each model cost on each day": "--by day --by model",
        "Export every call": "--calls --csv",
    },
    "retry": {
        "Try every failed article again": "--status failed",
        "Buy another cover": "cold-brew-ratio --cover",
    },
    "reset": {
        "Go back to the generated text": "cold-brew-ratio --only text",
    },
    "history": {
        "Compare version 3 with the present files": "cold-brew-ratio --diff 3",
        "Bring version 3 back": "cold-brew-ratio --restore 3",
    },
    "revise": {
        "Change one thing": 'cold-brew-ratio --note "Give the amounts in ounces too"',
        "Work in a new source": 'cold-brew-ratio --note "Add our results" --source sources/test.md',
    },
    "proposals": {
        "Read all that waits": "",
    },
    "accept": {
        "Take all of an article's edits, and approve the result": "cold-brew-ratio --approve",
        "Take one edit": "cold-brew-ratio --edit 3f9a01c2",
    },
    "reject": {
        "Let the text stand as it is": "cold-brew-ratio",
    },
    "approve": {
        "Approve an article that you have read": "cold-brew-ratio",
        "Approve again after changing the call to action": "--renew",
    },
    "unapprove": {
        "Keep an approved article from going live": "cold-brew-ratio",
    },
    "publish": {
        "Preview an article on staging": "cold-brew-ratio",
        "Send approved articles that are not live yet": "--to live --status ready",
    },
    "unpublish": {
        "Take an article off the live site": "cold-brew-ratio --from live",
    },
    "compare": {
        "Find the posts that were edited or binned on the site": "",
        "Keep what an editor changed in WordPress": "cold-brew-ratio --take theirs",
    },
    "adopt": {
        "Take on one post": "--from live https://example.com/how-to-descale/",
        "See what every post would become": "--from live --all --dry-run",
    },
    "rename": {
        "Move an article, and redirect its old address": "cold-brew-ratio cold-brew-ratios",
    },
    "remove": {
        "Send its readers to another page": "cold-brew-ratio --redirect /cold-brew-guide/",
    },
    "refresh": {
        "Research the ten oldest of those over 180 days old": "--older-than 180 --limit 10",
    },
    "performance import": {
        "Import Search Console's export": "example.com-Performance-on-Search-2026-04-02.zip",
        "Import a table that has no dates": "Pages.csv --from 2026-01-01 --to 2026-03-31",
    },
    "performance take": {
        "Take one that the report lists": "3f9a01c2",
    },
    "performance remove": {
        "Remove the wrong file": "Pages.csv",
    },
    "report": {
        "See this year's results": "--since 2026-01-01",
        "Export them by pillar": "--csv --by pillar",
    },
    "sync": {
        "Send your edits, and take in the team's": "",
        "Hold everything here, as before leaving the remote": "--all",
    },
    "gc": {
        "See what would be removed": "--dry-run",
    },
    "backup": {
        "Keep a copy outside the workspace": "../site-backup.sqlite",
    },
    "restore": {
        "Bring that copy back": "../site-backup.sqlite",
    },
    "serve": {
        "Open the dashboard in your browser": "",
        "Only print its address": "--no-open --port 9000",
    },
    "extract": {
        "See what pseo reads in a saved page": "page.html",
    },
    "check": {
        "Check a text against its source": 'post.md --keyword "cold brew" --source notes.md',
    },
}


def with_subcommands(command: click.Command, path: str) -> Iterator[tuple[str, click.Command]]:
    yield path, command
    if isinstance(command, click.Group):
        for name, child in command.commands.items():
            yield from with_subcommands(child, f"{path} {name}")


def add_examples(command: click.Command) -> None:
    """A group shows the examples of its subcommands."""
    for path, each in with_subcommands(command, command.name or ""):
        shown = [
            f"  # {purpose}\n  pseo {name} {arguments}".rstrip()
            for name, examples in EXAMPLES.items()
            if f"{name} ".startswith(f"{path} ")
            for purpose, arguments in examples.items()
        ]
        each.epilog = "\n".join(["\b", "Examples:", *shown])  # \b stops click from rewrapping.
