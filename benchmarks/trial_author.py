"""A stand-in writer whose replies have the length and the claims of a capable model's.

The numbers are means from the trial in docs/figures.md: of its ten English drafts, and of all its
reviews. The text is the pages' own words in a random order, so the checks have real work to do.
"""

import json
import random
import re
from typing import NamedTuple

from steps.content.evidence.figures import figures
from steps.content.markdown import blocks
from steps.content.model import Article
from steps.content.rules import Context, check
from steps.content.text.words import split_words
from steps.settings.rules import Rules
from tests.standin import author
from tests.standin.openai import tokens

DRAFT_TOKENS, ID_TOKENS = 3030, 70  # Only a writer that is given passages spends those on ids.
REVIEW_TOKENS, SECOND_REVIEW_TOKENS = 219, 35
WORDS_ASKED = 1950
SENTENCES, CITED, WITH_FIGURES = 140, 42, 28
CHARACTERS_READ = (
    11_500  # Of a page. The recipe reads little more, and its drafts must be true too.
)
COPIED_WORDS = 8  # Around a figure. The house rule forbids 12.
TRUE_ALONE = ("unsourced_figure", "banned_phrase", "placeholder", "ai_remark")


class Sentence(NamedTuple):
    original: str
    plain_words: list[str]
    figure: str  # With the words around it, or empty.


def usable_sentences(keyword, sources):
    """Those of the pages that a draft can restate without breaking a rule."""
    found = []
    for source in sources:
        for block in blocks(source.text[:CHARACTERS_READ].rpartition("\n")[0]):
            for text in re.split(r"(?<=[.!?]) ", block.text) if not block.level else ():
                words = re.findall(r"(?<!\S)[a-z]{1,9}(?=[.,]?(?!\S))", text)
                plain = [w for w in words if not figures(f"{w} dollars, 1 {w}", "en")[1:]]
                if len(plain) >= 7:
                    found.append(Sentence(text, plain, _around_a_figure(text)))
    body = "\n\n".join(f"{' '.join(each.plain_words)}: {each.figure}." for each in found)
    findings = check(Article("", "", "", body), Context(keyword, "en", Rules(), sources))
    refused = {finding.line // 2 for finding in findings if finding.rule in TRUE_ALONE}
    return [each for number, each in enumerate(found) if number not in refused]


def _around_a_figure(text):
    words = re.sub(r'["“”*_|()\[\]]', "", text).split()
    at = next((n for n, word in enumerate(words) if re.search(r"\d", word)), None)
    start = max(0, (at or 0) - COPIED_WORDS // 2)
    around = words[start : start + COPIED_WORDS] if at is not None else []
    while len(split_words(" ".join(around))) > COPIED_WORDS:  # "$1,500" counts as two.
        around.pop(0 if len(around) % 2 else -1)
    return " ".join(around).rstrip(".,:;!?")


class Restating(author.Prose):
    """Writes `length` times as much as it is asked to. `cite` adds the ids of the passages."""

    def __init__(self, seed, sentences, length):
        super().__init__(seed)
        self.sentences, self.length, self.cited = sentences, length, []
        self.with_figures = [each for each in sentences if each.figure]
        self.random.shuffle(self.with_figures)

    def phrase(self, length):
        return self._shuffled(self.random.choice(self.sentences), length).capitalize()

    def _shuffled(self, sentence, length):
        words = sentence.plain_words * (1 + length // len(sentence.plain_words))
        return " ".join(self.random.sample(words, length))

    def paragraph(self, words=60, keyword=""):
        number = int(words * self.length / 13 + self.random.random())
        sentences = [self._sentence() for _ in range(max(1, number))]
        return " ".join([f"{self.phrase(4)} {keyword}."] * bool(keyword) + sentences)

    def _sentence(self):
        luck = self.random.uniform(0, SENTENCES)
        if luck < WITH_FIGURES and self.with_figures:
            basis = self.with_figures.pop()
            text = f"{self._shuffled(basis, 5).capitalize()}: {basis.figure}."
        else:
            basis = self.random.choice(self.sentences)
            text = f"{self._shuffled(basis, 13).capitalize()}."
        if luck < CITED:
            self.cited.append((text, basis.original[:24]))
        return text

    def cite(self, text, prompt):
        for sentence, opening in self.cited:
            before, found, _ = prompt.partition(opening)
            if found and (passage := re.match(r"\d+(?=\])", before.rpartition("* [P")[2])):
                text = text.replace(sentence, f"{sentence} [P{passage[0]}]")
        return text


def _fitted(write, prompt, sentences, key, wanted_tokens):
    """Of a few tries, the reply whose length is nearest."""
    length, tries = 1.0, []
    for _ in range(6):
        reply = write(prompt, prose=(prose := Restating(prompt, sentences, length)))
        size = tokens(json.dumps(reply, ensure_ascii=False))
        tries.append((abs(size - wanted_tokens), len(tries), reply, prose))
        length *= wanted_tokens / size
    *_, reply, prose = min(tries)
    return reply | {key: prose.cite(reply[key], prompt)}


def draft(prompt, sentences):
    return _fitted(author.draft, prompt, sentences, "article_content", DRAFT_TOKENS - ID_TOKENS)


def outline(prompt, sentences):
    """The trial had no outlines. This one names every second passage, in 20 words a section."""
    prose = Restating(prompt, sentences, 1)
    reply, ids = author.outline(prompt, prose=prose), re.findall(r"\* \[(P\d+)\]", prompt)[::2]
    for number, section in enumerate(reply["sections"]):
        section |= {"covers": prose.phrase(20), "passages": ids[number :: len(reply["sections"])]}
    return reply


def section(prompt, sentences):
    share = author.words_asked(prompt) / WORDS_ASKED
    wanted = share * (DRAFT_TOKENS - ID_TOKENS)
    return _fitted(author.section, prompt, sentences, "section_content", wanted)


def review(prompt, objects, is_second):
    """It rules on every doubt, and a minor remark makes up the length."""
    reply = (author.objection if objects else author.review)(prompt)
    remark = {"quote": "", "problem": "", "severity": "minor"}
    wanted = SECOND_REVIEW_TOKENS if is_second else REVIEW_TOKENS
    if (room := 4 * wanted - len(json.dumps([reply, remark]))) > 0:
        problem = author.Prose(random.Random(prompt).random()).paragraph(room)[:room]
        reply["feedback"].append(remark | {"problem": problem})
    return reply
