"""The writer's brief: what the sources say, cut to a token budget, with no model call."""

from steps.content.brief.compose import make_brief
from steps.content.brief.file import Brief, Passage, brief_file, passages_text, read_brief
from steps.content.brief.slicing import slice_brief

__all__ = [
    "Brief",
    "Passage",
    "brief_file",
    "make_brief",
    "passages_text",
    "read_brief",
    "slice_brief",
]
