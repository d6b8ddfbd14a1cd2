"""An agent writes the draft, from the prompt that a model would get."""

from functools import partial

from steps import names, write
from steps.agents.agent import Agent
from steps.agents.analysis import source_files
from steps.agents.contract import Job, text_of, without_reply_request
from steps.content.artifacts import read_draft
from steps.content.model import Article
from steps.drafting.commission import Commission
from steps.drafting.whole import PROMPTS
from steps.engine.run import Run
from steps.engine.stage import Outcome, Recipe
from steps.errors import RejectedReply
from steps.inputs.row import Row
from steps.prompting import fence
from steps.workspace import Workspace

DELIVERY = f"""

The brief's sources are in {names.PAGES}, should you need more of them. \
Write the article to {names.DRAFT} in this form:

---
meta_title: ...
meta_description: what the reader gets, concretely
---

# The title

The Markdown body.
"""


def recipe(workspace: Workspace, row: Row) -> Recipe:
    agent, commission = Agent(workspace, row, "write"), Commission.of(workspace, row)
    return agent.recipe(
        commission.prompter.inputs(*PROMPTS) | row.columns("keyword", "outline", "format"),
        partial(_write, agent, commission),
        files=commission.prompter.files(*PROMPTS),
        check=partial(commission.try_prompts, PROMPTS),
    )


def _write(agent: Agent, commission: Commission, run: Run) -> Outcome:
    def draft(commission: Commission, brief: str) -> Article:
        words = commission.target_words
        prompt = commission.prompt("write.md", brief=fence(brief), words=words)
        inputs = source_files(run) | {names.BRIEF: brief.encode()}
        instructions = without_reply_request(prompt) + DELIVERY
        accept = partial(_accept, commission)
        return agent.do(run, Job(instructions, inputs, names.DRAFT, accept, {"words": words}))

    return write.write_with(commission, draft, run)


def _accept(commission: Commission, data: bytes) -> Article:
    article = commission.cleaned(read_draft(text_of(data, names.DRAFT).rstrip() + "\n"))
    if empty := [part for part, text in vars(article).items() if not text.strip()]:
        raise RejectedReply(f"{names.DRAFT} has no text for its {empty[0]}.")
    return article
