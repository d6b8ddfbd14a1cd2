"""What can be done about a problem. No message that the dashboard shows names a command itself.

A message carries a remedy by including it: f"The build was stopped. {Remedy.BUILD}". Messages are
stored as text, in the store and in result files, so a remedy's stored form is its wording for a
terminal. Another front end gets the remedies back with `message_parts`, and words them itself.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple


class Remedy(StrEnum):
    """A changed wording no longer matches the messages that workspaces have stored."""

    BUILD = "Run `doit` to go on."
    BUILD_AFTERWARDS = "Then run `doit`."
    BUILD_ARTICLE = "Run `pseo build {slug}`."
    COLLECT_BATCH = "`pseo build --batch` collects it and goes on."
    SEE_PLAN = "`pseo plan` shows the new one."
    ALLOW_REWRITES = "Run `pseo build --rewrite`, or undo the change."
    ALLOW_DUPLICATES = "`pseo status` lists them, and `pseo build --yes` goes on regardless."
    REPEAT = "Run the command again"
    RETRY = "Run `pseo retry`."
    RETRY_LATER = "try again later with `pseo retry`."
    EDIT_OR_RETRY = "Edit the text and run `doit`, or run `pseo retry {slug}` for a new draft."
    EDIT_OR_UNPIN = (
        "Edit the text and run `doit`, or run `pseo reset {slug}` and `pseo retry {slug}` for a "
        "new draft."
    )
    UNPIN = "`pseo reset {slug}` unpins it."
    UNPIN_COVER = "run `pseo reset {slug} --only cover`."
    SEE_HISTORY = "`pseo history {slug}` lists them."
    PRINT_VERSION = "`pseo history {slug} --show {number}` prints it."
    SEE_PROPOSALS = "`pseo proposals {slug}` shows what waits."
    FORCE_EDIT = "or accept it with --force."
    SEE_ARTICLES = "`pseo status` lists the articles."
    ADD_KEYWORD = 'Run `pseo add "your keyword"` to add one.'
    PICK = "Run `pseo pick`."
    PICK_ROW = "Set it to `write`, or run `pseo pick {slug}`."
    ADD_SOURCES = "Add URLs or files to the row's `sources` in keywords.csv"
    IMPORT_LINKS = "Add pages with `pseo links import`"
    RENEW_APPROVALS = "`pseo approve --renew` then approves them all again."
    SEE_CHANGES = "`pseo history {slug}` shows what changed."
    APPROVE = "run `pseo approve {slug}`."
    APPROVE_ALL_AGAIN = "`pseo approve --renew` does so for all such articles."
    FORCE_PUBLISH = "or publish it with --force."
    FORCE_DISCARD = "--force discards the edit."
    FORCE_OVERWRITE = "To overwrite its copy, add --force."
    TAKE_DOWN = "run `pseo unpublish {slug} --from {environment}`."
    COMPARE = "`pseo compare {slug} --with {environment}` shows how, and takes theirs or yours."
    RENAME = "run `pseo rename {old} {new}`."
    CHOOSE_COLUMN = 'Name it with --column "{field}=HEADING".'
    CHOOSE_AMONG_COLUMNS = "Choose with, for example, --column {field}={number}."
    LEAVE_OUT_COLUMN = 'To leave the column out, add --column "{field}=".'
    COMBINE_COLUMNS = 'Or make keywords from the columns with --keyword "{{service}} {{city}}".'
    CHOOSE_SHEET = "Choose one with --sheet NAME."
    CHOOSE_ENCODING = "Or name its code page: --encoding cp1252."
    IMPORT_CLICKS = "`pseo performance import` reads it."
    GIVE_PERIOD = "Give them with --from YYYY-MM-DD and --to YYYY-MM-DD."
    VLLM_CONTEXT = "Start vLLM with --max-model-len 32768"
    LLAMA_CONTEXT = "Start llama-server with --ctx-size 32768"
    FORCE_OLD_SITE = "--force goes ahead, and brings back any page that was taken down meanwhile."
    RESTORE_STORE = "`pseo restore FILE` puts a backup in its place."
    CHECK_STORE = "`pseo doctor` checks the whole store."
    RESEND = "Run `pseo sync --resend` in a clone that has it."
    SETTLE = (
        "Compare them with `pseo history {slug} --diff {number}` or in the dashboard, and then "
        "edit it, restore that version or approve it."
    )
    GO_BACK = "To go back on purpose, run `pseo build --rewrite`."
    BUILD_OFFLINE = "`pseo build --offline` spends without it, and may buy what others have bought."
    NEW_STORE = "To start over, run `pseo init --new-store`."


class Advice(NamedTuple):
    remedy: Remedy
    facts: dict[str, str]  # What was filled in, such as the slug.


@cache
def _pattern(remedy: Remedy) -> re.Pattern[str]:
    names = set(re.findall(r"(?<!\{)\{(\w+)\}", remedy))
    pattern = re.escape(remedy.format_map({name: f"__{name}__" for name in names}))
    for name in names:
        pattern = pattern.replace(f"__{name}__", rf"(?P<{name}>[\w-]{{1,120}})", 1)
        pattern = pattern.replace(f"__{name}__", f"(?P={name})")
    return re.compile(pattern)


def message_parts(message: str) -> Iterator[str | Advice]:
    """The message's own words, and the remedies among them, in order."""
    found = [(match, remedy) for remedy in Remedy for match in _pattern(remedy).finditer(message)]
    at = 0
    for match, remedy in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= at:
            yield message[at : match.start()]
            yield Advice(remedy, match.groupdict())
            at = match.end()
    yield message[at:]


def force_helps(message: str) -> bool:
    advised = (part.remedy for part in message_parts(message) if isinstance(part, Advice))
    return any(remedy.name.startswith("FORCE_") for remedy in advised)
