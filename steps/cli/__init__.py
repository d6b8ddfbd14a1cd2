"""The `pseo` command. A command's module is imported only when it runs, to keep start-up short."""

from importlib import import_module
from typing import Any

import click

from steps import __version__
from steps.cli.examples import add_examples

# name: (module in this package, summary). The module has a click command of the same name.
COMMANDS = {
    "init": ("init", "Make a workspace."),
    "doctor": ("doctor", "Check settings, keys and services."),
    "add": ("keywords", "Add a keyword to keywords.csv."),
    "import": ("keywords", "Add keywords from an export, as ideas."),
    "ideas": ("ideas", "Find and group ideas around a seed topic."),
    "pick": ("keywords", "Turn ideas into work."),
    "cluster": ("cluster", "Find keywords that should share one article."),
    "links": ("links", "Fill the link bank, suggest links, or report on them."),
    "prompts": ("prompts", "Update the prompts to this release's."),
    "plan": ("plan", "Show what a build would run, why and at what price."),
    "outline": ("ideas", "Propose outlines to change before drafts are bought."),
    "build": ("build", "Build what is stale."),
    "try": ("trial", "Try other prompts or settings on a few articles, side by side."),
    "status": ("status", "Show where each article stands."),
    "costs": ("costs", "Show what was spent."),
    "retry": ("history", "Try a failed article again, or buy a new draft."),
    "reset": ("history", "Unpin an article's edited files."),
    "history": ("history", "List, compare and restore an article's versions."),
    "revise": ("revisions", "Have finished articles changed as a note asks."),
    "proposals": ("revisions", "Show the edits that wait for a decision."),
    "accept": ("revisions", "Apply proposed edits."),
    "reject": ("revisions", "Drop proposed edits."),
    "approve": ("publish", "Record that you approve an article as it stands."),
    "unapprove": ("publish", "Withdraw an approval."),
    "publish": ("publish", "Send articles to staging or a live site."),
    "unpublish": ("publish", "Take articles down."),
    "compare": ("compare", "See what was changed on the site, and take theirs or yours."),
    "adopt": ("adopt", "Make articles of the posts that your site already has."),
    "rename": ("rename", "Change an article's slug and address."),
    "remove": ("rename", "Take articles down and delete their rows."),
    "refresh": ("refresh", "Research articles again."),
    "performance": ("performance", "Import Search Console's figures, and act on them."),
    "report": ("report", "Show what articles cost and earned, and what to do next."),
    "sync": ("sync", "Exchange changes with the team's remote store."),
    "gc": ("gc", "Free the room in the local store that nothing needs."),
    "backup": ("backup", "Copy the store to a file."),
    "restore": ("backup", "Bring the store back from a backup."),
    "serve": ("serve", "Open the dashboard."),
    "extract": ("extract", "Clean web pages to Markdown."),
    "check": ("check", "Run the house rules on any Markdown file."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        members = vars(import_module(f"steps.cli.{COMMANDS[name][0]}")).values()
        command = next(m for m in members if isinstance(m, click.Command) and m.name == name)
        add_examples(command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        from steps.base.error_messages import exit_on_error
        from steps.base.garbage import collect_less_often
        from steps.base.progress_line import showing_progress

        collect_less_often()
        with exit_on_error(), showing_progress():
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pseo")
def main() -> None:
    """Build SEO articles from keywords, and rebuild only what is stale."""
