"""What doit loads. The tasks come from pseo's loader, which pyproject.toml selects."""

from steps.loader import task_articles  # noqa: F401
