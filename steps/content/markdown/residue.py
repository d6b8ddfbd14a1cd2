"""What a model leaves in its text that was never meant for a reader."""

import re

from steps.base.messages import printable
from steps.content.markdown.sanitize import GAP
from steps.content.text.rare_pattern import RarePattern

SOURCE_IDS = r"(?:S\d+|facts|row)(?:\s*(?:[,;，、&–-]|and)\s*(?:S?\d+|facts|row))*"
# A bare "(S3)" may be a product's name, so it is left to the `ai_remark` rule.
SOURCE_MARKER = re.compile(
    rf"(?<!\\)[\[【](?:[Ss]ources?:? ?)?(?!row\]){SOURCE_IDS}[\]】]|(?<!\w)\[row\]"
    rf"|\([Ss]ources?:? {SOURCE_IDS}\)|\(\[{SOURCE_IDS}\]\)"
    r"|(?<=[ .])(?:\[\d{1,2}\])+(?=[.,;]|$)"
)
CHAT_CITATION = RarePattern(
    r"\ue200?(?:file)?cite(?:\ue202?turn\d+[a-z]+\d+)+\ue201?"
    r"|:contentReference\[oaicite:\d+\](?:\{index=\d+\})?"
    r"|\[(?:(?:cite|citation|web|oaicite): ?\d[\d, -]*|cite_start|cite_end)\]"
    r"|【[\d:]+†[^【】\n]{0,200}】"
)
THINKING = re.compile(
    r"^[ \t]*<(think|thinking)>(?:(?!<\1>)[\s\S])*?</\1>|\A(?:(?!#).*\n)*?</think>[ \t]*$", re.M
)
# Only where it lays the text out: "C:\new" and "ends in \n" are about the characters.
LINE_BREAKS = re.compile(
    r"(?<=[^\s\\])(?:(?:\\n){2,}+(?![\"'”’][\s.,])|\\n(?=[-*|] |\d+\. |#+ )|(?<=[.!?。])\\n)"
)
UNICODE_ESCAPES = re.compile(r"(?<!\\)(?:\\u(?!00[0-9])[0-9a-fA-F]{4})+")
STRING_ESCAPE = re.compile(r'\\([nt"\\])')
FENCED = re.compile(
    r"\A\s*(`{3,}+)(?:(?:markdown|md)[ \t]*\n|(?:text)?[ \t]*\n(?=(?:(?!```).*\n)*?## ))"
    r"([\s\S]*\n)\1\s*\Z"
)


def unwrapped(body: str) -> str:
    """A whole body that was put in a code fence, or escaped for JSON twice."""
    if "\n" not in body.strip() and r"\n\n" in body:
        body = STRING_ESCAPE.sub(lambda c: {"n": "\n", "t": "\t"}.get(c[1], c[1]), body)
    return FENCED.sub(r"\2", body)


def without_residue(prose: str) -> str:
    """For text whose code is masked. A GAP is left where something was removed."""
    if "\\" in prose:
        prose = LINE_BREAKS.sub(lambda found: "\n" * found[0].count("n"), prose)
        prose = UNICODE_ESCAPES.sub(_decoded, prose)
    if "</think" in prose:
        prose = THINKING.sub(GAP, prose)
    if CHAT_CITATION.is_in(prose):
        prose = CHAT_CITATION.exact.sub(GAP, prose)
    return SOURCE_MARKER.sub(GAP, prose)


def _decoded(escapes: re.Match[str]) -> str:
    return printable(bytes.fromhex(escapes[0].replace("\\u", "")).decode("utf-16-be", "ignore"))
