"""The dashboard's words, and its button, for each remedy."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from starlette.responses import JSONResponse

from steps.base import filenames
from steps.base.inputs import FACTS
from steps.base.remedies import Remedy, force_helps, message_parts


class Button(NamedTuple):
    """It leads to the page where the thing is done, and where any price is shown first."""

    label: str
    path: str


class DashboardWording(NamedTuple):
    words: str
    button: Button | None = None


PLAN = Button("Plan a build", "/build")
ARTICLE = Button("Open the article", "/articles/{slug}")
UNFINISHED = Button("Show the failed articles", "/?place=failed")

# A remedy has no button where its control is beside the message, or where it is done to the
# workspace's folder by whoever keeps that.
WORDINGS = {
    Remedy.BUILD: DashboardWording("The next build goes on from there.", PLAN),
    Remedy.BUILD_AFTERWARDS: DashboardWording("Then build again.", PLAN),
    Remedy.BUILD_ARTICLE: DashboardWording("", Button("See its plan", "/build?slugs={slug}")),
    Remedy.COLLECT_BATCH: DashboardWording("A build collects it once it is ready.", PLAN),
    Remedy.SEE_PLAN: DashboardWording("Look at the new one."),
    Remedy.ALLOW_REWRITES: DashboardWording("Allow them in the plan, or undo the change.", PLAN),
    Remedy.ALLOW_DUPLICATES: DashboardWording("The plan lets you go on regardless.", PLAN),
    Remedy.REPEAT: DashboardWording("Try again"),
    Remedy.RETRY: DashboardWording("Try it again.", UNFINISHED),
    Remedy.RETRY_LATER: DashboardWording("try again later."),
    Remedy.EDIT_OR_RETRY: DashboardWording("Edit the text, or ask for a new draft.", ARTICLE),
    Remedy.EDIT_OR_UNPIN: DashboardWording(
        "Edit the text, or unpin it and ask for a new draft.", ARTICLE
    ),
    Remedy.UNPIN: DashboardWording("It can be unpinned on its page.", ARTICLE),
    Remedy.UNPIN_COVER: DashboardWording("unpin it.", ARTICLE),
    Remedy.SEE_HISTORY: DashboardWording("", Button("See its history", "/articles/{slug}/history")),
    Remedy.PRINT_VERSION: DashboardWording(""),
    Remedy.SEE_PROPOSALS: DashboardWording("", Button("See the proposal", "/articles/{slug}")),
    Remedy.FORCE_EDIT: DashboardWording("or accept it anyway."),
    Remedy.SEE_ARTICLES: DashboardWording("", Button("See the articles", "/")),
    Remedy.ADD_KEYWORD: DashboardWording("", Button("Add a keyword", "/#add")),
    Remedy.PICK: DashboardWording("", Button("Choose ideas to write", "/?place=idea")),
    Remedy.PICK_ROW: DashboardWording("", Button("Choose to write it", "/articles/{slug}")),
    Remedy.ADD_SOURCES: DashboardWording("Add sources to its row"),
    Remedy.IMPORT_LINKS: DashboardWording("Add pages to linkbank/"),
    Remedy.RENEW_APPROVALS: DashboardWording("the overview then offers to approve them all again."),
    Remedy.SEE_CHANGES: DashboardWording("", Button("Read it again", "/articles/{slug}")),
    Remedy.APPROVE: DashboardWording("approve it.", Button("Read it", "/articles/{slug}")),
    Remedy.APPROVE_ALL_AGAIN: DashboardWording("", Button("Approve all such articles", "/")),
    Remedy.FORCE_PUBLISH: DashboardWording("or publish it anyway."),
    Remedy.FORCE_DISCARD: DashboardWording("Going ahead discards the edit."),
    Remedy.FORCE_OVERWRITE: DashboardWording("Going ahead overwrites its copy."),
    Remedy.TAKE_DOWN: DashboardWording("take it down.", Button("See what is public", "/")),
    Remedy.COMPARE: DashboardWording(
        "", Button("Compare the two", "/articles/{slug}/on/{environment}")
    ),
    Remedy.RENAME: DashboardWording("have whoever keeps the workspace rename the article."),
    Remedy.CHOOSE_COLUMN: DashboardWording("Choose the column for the {field}."),
    Remedy.CHOOSE_AMONG_COLUMNS: DashboardWording("Choose one."),
    Remedy.LEAVE_OUT_COLUMN: DashboardWording(
        "Choose another column for the {field}, or leave it out."
    ),
    Remedy.COMBINE_COLUMNS: DashboardWording(""),
    Remedy.CHOOSE_SHEET: DashboardWording("Choose the sheet."),
    Remedy.CHOOSE_ENCODING: DashboardWording("Or choose its encoding."),
    Remedy.IMPORT_CLICKS: DashboardWording(
        "", Button("Import it under Results", "/results#import")
    ),
    Remedy.GIVE_PERIOD: DashboardWording("Fill in its first and last day."),
    Remedy.VLLM_CONTEXT: DashboardWording("The model's server needs a context of 32,768 tokens"),
    Remedy.LLAMA_CONTEXT: DashboardWording("The model's server needs a context of 32,768 tokens"),
    Remedy.FORCE_OLD_SITE: DashboardWording(""),
    Remedy.RESTORE_STORE: DashboardWording("Whoever keeps the workspace can restore a backup."),
    Remedy.CHECK_STORE: DashboardWording(""),
    Remedy.RESEND: DashboardWording("Whoever has a clone with it can send it again."),
    Remedy.SETTLE: DashboardWording(
        "Edit it, restore that version or approve it.",
        Button("Compare them", "/articles/{slug}/history"),
    ),
    Remedy.GO_BACK: DashboardWording(""),
    Remedy.BUILD_OFFLINE: DashboardWording(""),
    Remedy.NEW_STORE: DashboardWording(""),
}


# What the dashboard calls the files that a terminal's reasons name.
FILES = {
    FACTS: "the site's facts",
    "prompts/voice.md": "the site's voice",
    filenames.RESEARCH_RAW: "the search results",
    filenames.RESEARCH: "the search results",
    filenames.PAGES: "a source's text",
    filenames.BRIEF: "the brief",
    filenames.DRAFT: "the draft",
    filenames.OUTLINE: "the outline",
    filenames.CONTENT: "the text",
    filenames.METADATA: "the metadata",
    filenames.REPORT: "the check's report",
    filenames.CLAIMS: "the list of claims",
    filenames.LINKED: "the linked text",
    filenames.COVER: "the cover",
    filenames.COVER_INFO: "the cover",
}
_FILE = rf"(?<![\w/-])(?:{'|'.join(map(re.escape, FILES))}|prompts/[\w/-]+\.md)"
# Only in a reason. A fault in a file still names the file, for whoever has to mend it.
IN_A_REASON = re.compile(
    rf"{_FILE}(?= change[ds]\b)|(?:(?<=edit of )|(?<=decision in )|(?<=rewritten for )){_FILE}"
)


def plain_name(name: str) -> str:
    prompt = re.fullmatch(r"prompts/(?:.*/)?(.+)\.md", name)
    return FILES.get(name) or (f"the “{prompt[1]}” prompt" if prompt else name)


@dataclass(frozen=True)
class Worded:
    text: str
    buttons: list[Button]


def worded(message: str) -> Worded:
    text, buttons = "", []
    for part in message_parts(message):
        if isinstance(part, str):
            text += IN_A_REASON.sub(lambda file: plain_name(file[0]), part)
            continue
        words, button = WORDINGS[part.remedy]
        text += words.format_map(part.facts)
        if button:
            buttons.append(Button(button.label, button.path.format_map(part.facts)))
    return Worded(text.rstrip(), list(dict.fromkeys(buttons)))


class Answer(JSONResponse):
    """`message` is worded for those who run commands. One with a remedy also gets `advice`."""

    def render(self, content: Any) -> bytes:
        message = content.get("message") if isinstance(content, dict) else None
        if isinstance(message, str) and (shown := worded(message)).text != message.rstrip():
            buttons = [button._asdict() for button in shown.buttons]
            content = content | {"advice": {"text": shown.text, "buttons": buttons}}
            content["advice"]["force_helps"] = force_helps(message)
        return super().render(content)
