"""For a small model. Code supplies the structure; the model writes a few sentences at a time."""

import re
from dataclasses import dataclass, field
from itertools import cycle, islice

from steps.asking import Asker
from steps.content.brief import Brief, Passage, read_brief, slice_brief
from steps.content.language import count_words
from steps.content.model import Article
from steps.content.rules import Context, section_headings
from steps.content.sections import same_heading
from steps.content.sieve import Sieve
from steps.drafting.commission import Commission

PROMPTS = {"small-model.md": ("heading", "role", "notes")}
NOTES_A_CALL = 5
SECTION_WORDS = 170
MOST_SECTIONS = 9
MOST_EXTRA_CALLS = 30
SMALL_IN_TITLES = {"a", "an", "and", "for", "in", "of", "on", "or", "the", "to", "vs", "with"}
FALLBACK_TOPICS = ("What to know first", "How to get started", "Common mistakes")
FALLBACK_QUESTIONS = ("Where should a beginner start?", "What mistakes are most common?")


@dataclass
class Part:
    heading: str
    level: int = 2
    role: str = "body"
    most_words: int = 280  # Past 300, readers want another heading.
    notes: list[Passage] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    calls: int = 0

    @property
    def words(self) -> int:
        return count_words(" ".join(self.sentences))

    def markdown(self) -> str:
        paragraphs = -(-len(self.sentences) // 4)
        cuts = [len(self.sentences) * n // max(1, paragraphs) for n in range(paragraphs + 1)]
        text = [" ".join(self.sentences[cuts[n] : cuts[n + 1]]) for n in range(paragraphs)]
        return "\n\n".join([f"{'#' * self.level} {self.heading}", *text]) + "\n"


def draft(commission: Commission, brief: str, asker: Asker) -> Article:
    context, parsed = commission.context, read_brief(brief)
    parts = _skeleton(context, parsed, commission.target_words)
    written = [part for part in parts if part.most_words]
    topics = [p.heading if p.role in ("body", "question") else context.keyword for p in written]
    for part, notes in zip(written, slice_brief(parsed, topics, "en", 400), strict=True):
        part.notes = notes
    sieve = Sieve(context, commission.target_words)

    def extend(part: Part) -> None:
        notes = islice(cycle(part.notes), part.calls * NOTES_A_CALL, None)
        chosen = [note.text for note in islice(notes, min(NOTES_A_CALL, len(part.notes)))]
        prompt = commission.prompt(
            "small-model.md", heading=part.heading, role=part.role, notes=chosen
        )
        reply = asker.prose(prompt, min(260, 2 * part.most_words), variant=part.calls)
        part.sentences += sieve.keep(reply, part.heading, part.most_words - part.words)
        part.calls += 1

    for part in written:
        while part.words < min(45, part.most_words // 3) and part.calls < 4:
            extend(part)
    body = [part for part in written if part.role == "body"]
    for _ in range(MOST_EXTRA_CALLS):
        if sum(part.words for part in parts) >= context.rules.min_words:
            break
        extend(min(body, key=lambda part: part.words + 40 * part.calls))
    _add_keyword_sentences(parts, context.keyword, [part.heading for part in body])
    text = "\n".join(part.markdown() for part in parts if part.sentences or not part.most_words)
    return Article(*_metadata(context, [part.heading for part in body]), text)


def _skeleton(context: Context, brief: Brief, words: int) -> list[Part]:
    rules, names = context.rules, section_headings(context)
    standard = (names.introduction, names.conclusion, names.faq)
    wanted = min(MOST_SECTIONS, max(3, (words - 350) // SECTION_WORDS))
    found = [*dict.fromkeys([*brief.subtopics, *brief.gaps])][:wanted]
    topics = context.outline or [*found, *FALLBACK_TOPICS][: max(len(found), 3)]
    topics = [t for t in topics if not any(same_heading(t, name) for name in standard)]
    if rules.list_items and not context.outline:
        topics = [f"{number}. {topic}" for number, topic in enumerate(topics, 1)]
    parts = [Part(topic) for topic in topics or FALLBACK_TOPICS]
    # A few topics cannot fill the length without very long sections, so each gets a second part.
    seconds = max(rules.subheadings, wanted - len(parts))
    for at, part in reversed(list(enumerate(parts))[:seconds]):
        parts.insert(at + 1, Part(f"{part.heading.rstrip('?')} in practice", level=3))
    questions = [q for q in brief.questions if q not in topics][:3] or FALLBACK_QUESTIONS
    faq = [Part(question, 3, "question", most_words=70) for question in questions]
    return [
        Part(names.introduction, role="introduction", most_words=100),
        *parts,
        *[Part(names.conclusion, role="conclusion", most_words=90)] * rules.conclusion,
        *([Part(names.faq, most_words=0), *faq] if rules.faq else []),
    ]


def _add_keyword_sentences(parts: list[Part], keyword: str, topics: list[str]) -> None:
    """A small model cannot be told to use a phrase, so code places it."""
    subject = _subject(keyword)
    parts[0].sentences.insert(0, f"This guide {subject} starts with what matters most.")
    parts[len(parts) // 2].sentences.append(f"Any good guide {subject} comes back to this point.")
    last = next((part for part in parts if part.role == "conclusion"), parts[-1])
    last.sentences.append(f"Keep this guide {subject} at hand when you begin.")


def _subject(keyword: str) -> str:
    if re.match(r"(how|what|why|when|where|which|who)\b", keyword, re.I):
        return f"on {keyword}"
    return f"to the {keyword}" if keyword.lower().startswith("best ") else f"to {keyword}"


def _metadata(context: Context, topics: list[str]) -> tuple[str, str, str]:
    rules = context.rules
    phrase = " ".join(
        word if at and word in SMALL_IN_TITLES else word[0].upper() + word[1:]
        for at, word in enumerate(context.keyword.split())
    )
    title = f"{phrase}: A Practical Guide"
    meta_title = title if len(title) <= (rules.meta_title_length or 60) else phrase
    description = f"A practical guide {_subject(context.keyword)}."
    for count in range(len(topics), 0, -1):
        longer = f"{description} Covers: {'; '.join(t.rstrip('?') for t in topics[:count])}."
        if len(longer) <= min(156, rules.meta_description_length or 156) and not re.search(
            r"\d", longer
        ):
            return title, meta_title, longer
    return title, meta_title, description
