"""What the stand-in's model says: seeded word salad that has the form of a good article."""

import random
import re

from steps.content.markdown.language import headings
from tests.standin import reviser

WORDS = {
    "en": "kettle water grinder filter roast aroma flavour morning habit method choice careful "
    "gentle steady simple fresh clean warm bright smooth rinse stir pour taste adjust compare "
    "notice prefer improve balance kitchen shelf routine result texture body finish paper metal "
    "glass the a with and for your before after while because often usually slowly",
    "de": "Wasser Mühle Filter Röstung Duft Geschmack Morgen Gewohnheit Küche sanft frisch warm "
    "einfach gründlich spülen rühren gießen probieren vergleichen die das mit und für oft langsam",
    "es": "agua molino filtro tueste aroma sabor mañana costumbre cocina suave fresco caliente "
    "sencillo limpio enjuagar remover verter probar comparar la el con y para siempre despacio",
    "zh": "清水 研磨 滤纸 烘焙 香气 风味 早晨 习惯 厨房 温和 新鲜 "
    "简单 干净 冲洗 搅拌 品尝 比较 调整 平衡 口感 结果 方法 选择 慢慢 通常",
}
LANGUAGES = {"German": "de", "Spanish": "es", "Chinese": "zh"}


def keyword_in(prompt):
    return re.search(r'search\w* (?:for )?"(.+?)"', prompt)[1]


class Prose:
    def __init__(self, seed, language="en"):
        self.random, self.language = random.Random(seed), language
        self.gap, self.stop = ("", "。") if language == "zh" else (" ", ".")

    @classmethod
    def answering(cls, prompt, salt=""):
        named = (code for name, code in LANGUAGES.items() if name in prompt[:400])
        return cls(f"{prompt}{salt}", next(named, "en"))

    def phrase(self, length):
        text = self.gap.join(self.random.choices(WORDS[self.language].split(), k=length))
        return text[0].upper() + text[1:]

    def paragraph(self, words=60, keyword=""):
        sentences = [self.phrase(12) for _ in range(-(-words // 12))]
        if keyword:
            sentences[0] += self.gap + keyword
        return self.gap.join(sentence + self.stop for sentence in sentences)

    def paragraphs(self, words, keyword=""):
        return "\n\n".join(self.paragraph(60, keyword * (n == 0)) for n in range(-(-words // 60)))

    def faq(self):
        return "\n\n".join(f"### {self.phrase(6)}?\n\n{self.paragraph(48)}" for _ in range(3))

    def metadata(self, keyword):
        return {
            "meta_title": keyword.capitalize(),
            "meta_description": f"{self.phrase(8)}{self.gap}{keyword}{self.stop}",
            "title": f"{keyword.capitalize()}: {self.phrase(3)}",
        }


def words_asked(prompt):
    return int(re.search(r"about (\d+) ", prompt)[1])


def draft(prompt, salt="", prose=None):
    prose, keyword = prose or Prose.answering(prompt, salt), keyword_in(prompt)
    names, each = headings(prose.language), (words_asked(prompt) - 330) // 6
    parts = [f"## {names.introduction}", prose.paragraph(72, keyword)]
    for number in range(1, 7):
        label = f"{number}. " if "numbered heading" in prompt else ""
        parts += [
            f"## {label}{prose.phrase(4)}",
            prose.paragraphs(max(60, each - 60), keyword * (number < 3)),
        ]
        parts += [f"### {prose.phrase(3)}", prose.paragraph()]
    if "Markdown table" in prompt:
        parts.append(f"| Option | Verdict |\n|---|---|\n| {prose.phrase(2)} | {prose.phrase(5)} |")
    parts += [f"## {names.conclusion}", prose.paragraph(), f"## {names.faq}", prose.faq()]
    return prose.metadata(keyword) | {"article_content": "\n\n".join(parts)}


def outline(prompt, salt="", prose=None):
    prose = prose or Prose.answering(prompt, salt)
    names = headings(prose.language)
    titles = [names.introduction, *(prose.phrase(4) for _ in range(6)), names.conclusion, names.faq]
    sections = [{"heading": title, "covers": prose.phrase(10)} for title in titles]
    return prose.metadata(keyword_in(prompt)) | {"sections": sections}


def section(prompt, salt="", prose=None):
    prose = prose or Prose.answering(prompt, salt)
    keyword = keyword_in(prompt) * ("once, naturally" in prompt)
    if "each question an H3" in prompt:
        return {"section_content": prose.faq()}
    if "Use an H3" not in prompt:
        return {"section_content": prose.paragraph(words_asked(prompt), keyword)}
    opening = prose.paragraph(words_asked(prompt) - 48, keyword)
    return {"section_content": f"{opening}\n\n### {prose.phrase(3)}\n\n{prose.paragraph(48)}"}


def review(prompt, salt=""):
    return {"rulings": rulings(prompt), "feedback": [], "passed": True}


def rulings(prompt, supported=True):
    doubts = re.findall(r"^(\d+)\. ", prompt.partition("has these doubts")[2], re.M)
    return [
        {"doubt": int(n), "supported": supported, "problem": "Not borne out." * (not supported)}
        for n in doubts
    ]


def objection(prompt, salt=""):
    """A review that objects to the last paragraph it was shown."""
    article = prompt.partition("<material>\n# ")[2].partition("</material>")[0]
    paragraph = [line for line in article.split("\n") if line and line[0] != "#"][-1]
    finding = {"quote": paragraph[:60], "problem": "This is padding.", "severity": "serious"}
    return {"rulings": rulings(prompt), "feedback": [finding], "passed": False}


def repair(prompt, salt=""):
    if prompt.startswith(reviser.OPENING):
        return reviser.revision(prompt)
    prose, keyword = Prose.answering(prompt, salt), keyword_in(prompt)
    named = (
        re.findall(r"^- \[(\w+)\]", prompt, re.M)
        or re.findall(r"^\[(B\d+)\] [^#]", prompt, re.M)[-1:]
    )
    metadata = prose.metadata(keyword)

    def text(part):
        before = prompt.rpartition(f"[{part}] ")[2].partition("\n")[0]
        return prose.paragraph(keyword=keyword * (keyword in before))

    return {
        "edits": [
            {"part": part, "action": "replace", "text": metadata.get(part) or text(part)}
            for part in dict.fromkeys(named)
        ]
    }
