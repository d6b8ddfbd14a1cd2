"""The whole article in one call."""

from pydantic import BaseModel

from steps.asking import Asker
from steps.content.model import Article
from steps.drafting.commission import Commission, Text
from steps.prompting import fence

PROMPTS = {"write.md": ("brief", "words")}
TOKENS_A_WORD = 3  # Twice what English needs, for other languages and a little thinking.


class Draft(BaseModel):
    meta_title: Text
    meta_description: Text
    title: Text
    article_content: Text


def draft(commission: Commission, brief: str, asker: Asker) -> Article:
    words = commission.target_words
    prompt = commission.prompt("write.md", brief=fence(brief), words=words)
    reply = asker.ask(Draft, prompt, 2000 + TOKENS_A_WORD * words)
    return Article(
        reply.title, reply.meta_title, reply.meta_description, reply.article_content + "\n"
    )
