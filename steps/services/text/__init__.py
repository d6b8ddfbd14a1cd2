"""Language models, as a function from one prompt to one reply."""

from steps.services.text.api import Question
from steps.services.text.model import TextModel

__all__ = ["Question", "TextModel"]
