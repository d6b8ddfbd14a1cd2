"""[publish.<environment>]."""

from steps.settings.base import Table


class Environment(Table):
    kind: str
