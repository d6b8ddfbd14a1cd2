"""An agent makes the cover, from the prompt that an image model would get."""

from functools import partial

from steps.base import filenames
from steps.base.errors import RejectedReply
from steps.engine.run import Run
from steps.engine.stage import Recipe
from steps.stages import image
from steps.stages.agents.agent import Agent
from steps.stages.agents.contract import Job
from steps.workspace import Workspace
from steps.workspace.row import Row
from steps.workspace.row_prompts import Prompter


def recipe(workspace: Workspace, row: Row) -> Recipe:
    agent, prompter = Agent(workspace, row, "image"), workspace.prompter(row)
    settings = workspace.settings.image
    make = partial(_paint, agent, prompter, settings.size)
    return agent.recipe(
        prompter.inputs(image.PROMPT) | row.columns("keyword") | settings.chosen("image", "size"),
        partial(image.cover, make, lambda run: row.keyword, "agent"),
        files=prompter.files(image.PROMPT),
        check=partial(image.check_prompt, prompter),
    )


def _paint(agent: Agent, prompter: Prompter, size: str, run: Run) -> bytes:
    prompt = image.cover_prompt(prompter, run)
    instructions = f"{prompt}\n\nSave the picture as {filenames.COVER}."
    inputs = {filenames.DRAFT: run.read(filenames.DRAFT)}
    facts = {"prompt": prompt, "size": size}
    return agent.do(run, Job(instructions, inputs, filenames.COVER, _accept, facts))


def _accept(picture: bytes) -> bytes:
    try:
        return image.as_webp(picture)
    except image.UNREADABLE:
        raise RejectedReply(f"{filenames.COVER} is not a WebP, PNG or JPEG image.") from None
