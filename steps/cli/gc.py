"""`pseo gc`."""

import click

from steps.base.messages import count
from steps.build.collecting import collect_garbage
from steps.cli.options import confirm, yes_option
from steps.engine.store.unused import Unused
from steps.workspace import Workspace


@click.command()
@click.option("--dry-run", is_flag=True, help="Only say what would be removed.")
@yes_option
def gc(dry_run: bool, yes: bool) -> None:
    """Free the room in the local store that no article, version or ledger row needs.

    It says first what it will remove. Nothing that was paid for or edited is removed, and nothing
    in the remote.
    """
    workspace = Workspace.find()

    def agree(unused: Unused) -> bool:
        if not unused.size:
            click.echo("Nothing to remove.")
            return False
        parts = [f"{count(len(unused.blobs), 'stored file')} that nothing refers to"]
        if unused.results:
            parts.append(f"{count(unused.results, 'superseded result')} of free stages")
        click.echo(f"To remove: {' and '.join(parts)}, {_size(unused.size)} in all.")
        if not dry_run:
            confirm("Remove them?", yes)
        return not dry_run

    collect_garbage(workspace, agree)
    click.echo(f"The store takes {_size(workspace.store_path.stat().st_size)}.")


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 100_000 else f"{-(-size // 1000)} KB"
