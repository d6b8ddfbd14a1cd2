"""From an environment's name to its target."""

from importlib import import_module

from steps.base.errors import InputError, did_you_mean
from steps.publishing.targets.folder import location
from steps.publishing.targets.target import Destination, Target
from steps.settings.publish import STAGING, Environment
from steps.sync import leases_of
from steps.workspace import Workspace

# Each kind's module in targets/, and its class.
TARGETS = {
    "static": ("static", "StaticSite"),
    "markdown": ("markdown_files", "Markdown"),
    "wordpress": ("wordpress", "WordPress"),
    "ghost": ("ghost", "Ghost"),
    "webhook": ("webhook", "Webhook"),
}


def environments(workspace: Workspace) -> dict[str, Environment]:
    """Staging always exists."""
    return {STAGING: Environment.model_construct()} | workspace.settings.publish


def destination(workspace: Workspace, name: str) -> Destination:
    known = environments(workspace)
    if name not in known:
        hint = (
            did_you_mean(name, known) or f' Add [publish.{name}] with a `kind`, such as "static".'
        )
        raise InputError(f"pseo.toml has no environment `{name}`.{hint}")
    site, leases = workspace.settings.site, leases_of(workspace)
    return Destination(name, known[name], site, workspace.root, workspace.store, leases)


def open_target(workspace: Workspace, name: str) -> Target:
    """Checks the settings and that the keys are set. No request is made."""
    place = destination(workspace, name)
    kind = place.settings.kind
    if kind == "static":
        _refuse_overlap(workspace, place)
    module, class_name = TARGETS[kind]
    target: Target = getattr(import_module(f"steps.publishing.targets.{module}"), class_name)(place)
    return target


def _refuse_overlap(workspace: Workspace, place: Destination) -> None:
    """A static site inside another would be deployed with it, approved or not."""
    ours = f"{location(place)}/"
    if not ours.strip("./"):
        raise InputError(
            f"`{place.setting('path')}` holds the workspace. Name a folder for the site."
        )
    for name, settings in environments(workspace).items():
        if name != place.name and settings.kind == "static":
            theirs = f"{location(destination(workspace, name))}/"
            if ours.startswith(theirs) or theirs.startswith(ours):
                raise InputError(
                    f"The environments {place.name} ({ours}) and {name} ({theirs}) overlap. "
                    "Give each a `path` of its own in pseo.toml."
                )
