"""An agent makes the cover, from the prompt that an image model would get."""

from functools import partial

from steps import image, names
from steps.agents.agent import Agent
from steps.agents.contract import Job
from steps.content.artifacts import read_draft
from steps.engine.run import Run
from steps.engine.stage import Recipe
from steps.errors import RejectedReply
from steps.inputs.row import Row
from steps.prompting import Prompter
from steps.workspace import Workspace


def recipe(workspace: Workspace, row: Row) -> Recipe:
    agent, prompter = Agent(workspace, row, "image"), workspace.prompter(row)
    settings = workspace.settings.image
    make = partial(_paint, agent, prompter, settings.size)
    return agent.recipe(
        prompter.inputs(image.PROMPT) | row.columns("keyword") | settings.chosen("image", "size"),
        partial(image.cover, make, lambda run: row.keyword, "agent"),
        files=prompter.files(image.PROMPT),
        check=partial(prompter.render, image.PROMPT, meta_title="", meta_description=""),
    )


def _paint(agent: Agent, prompter: Prompter, size: str, run: Run) -> bytes:
    draft = read_draft(run.text(names.DRAFT))
    prompt = prompter.render(
        image.PROMPT, meta_title=draft.meta_title, meta_description=draft.meta_description
    )
    instructions = f"{prompt}\n\nSave the picture as {names.COVER}."
    inputs = {names.DRAFT: run.read(names.DRAFT)}
    facts = {"prompt": prompt, "size": size}
    return agent.do(run, Job(instructions, inputs, names.COVER, _accept, facts))


def _accept(picture: bytes) -> bytes:
    try:
        return image.as_webp(picture)
    except image.UNREADABLE:
        raise RejectedReply(f"{names.COVER} is not a WebP, PNG or JPEG image.") from None
