"""Which numbers are claims, and which sentences speak for the site itself."""

import re

from steps.content.evidence.figures import Figure
from steps.content.evidence.numerals import LETTER
from steps.content.evidence.sentences import Sentence
from steps.content.evidence.source_index import SourceIndex
from steps.content.evidence.units import CURRENCIES, any_of, names
from steps.content.text.rare_pattern import RarePattern
from steps.content.text.words import fold, is_small, words

NUMBERED = names(
    "step steps tip part phase stage chapter section option method way rule mistake myth question "
    "figure table level tier type grade day days week weeks month months year no. number top "
    "version point item reason lesson round page schritt tipp teil kapitel woche tag nr. platz "
    "paso consejo parte fase capítulo semana día 第 步骤 #"
)
LISTED = names(
    "steps tips ways things reasons ideas mistakes myths questions options methods rules picks "
    "best top swaps habits tricks strategies examples factors types stages phases signs benefits "
    "tools alternatives points lessons principles tasks actions essentials step "
    "schritte schritten tipps "
    "gründe wege fehler fragen ideen beste besten dinge pasos consejos formas maneras razones "
    "errores preguntas mejores cosas"
)
LABEL_BEFORE = re.compile(
    rf"(?<![a-z])(?<!every )(?<!each ){any_of(NUMBERED)}\s?$|\d(?:/| out of | von )$", re.I
)
LIST_AFTER = re.compile(
    rf"[ -](?:[\w-]+ ){{0,3}}{any_of(LISTED)}"
    r"|\s?[个种大条步点]?\w{0,4}(?:步|方法|技巧|建议|问题|原因)",
    re.I,
)
IDIOM = re.compile(
    r"24/7|360[ -]?(?:degree|°)|100% (?:sure|certain|perfect)"
    r"|101(?![,.]?\d|%)|1[-:]1\b|1-on-1|\d+x\d|(?:[3-6]G|[48]K|401k)\b"
)
# A heading that is only a step in a timeline orders the article, as a step number does.
COUNTDOWN = re.compile(
    r"(?:\d{1,2}\+?(?: to | ?[-–] ?)?){1,2} (?:month|week|day)s? "
    r"(?:out|before|ahead|to go)(?: the \w+(?: day)?)?\W*$",
    re.I,
)
SUFFIX = re.compile(r"(?:st|nd|rd|th|s|D|Rs?|[ºª])\b")  # 3rd, 1990s, 3D.
LONGEST_LIST = 100
FEW = 10  # Up to here, a count in words is prose: "two people", "three options".

WE = RarePattern(
    r"\b(?:[Ww]e|[Oo]urs?|us|[Ww]ir|[Uu]ns|[Uu]nser\w*|[Nn]osotros|[Nn]uestr[oa]s?"
    r"|[Cc]obramos|[Oo]frecemos|[Aa]brimos|[Tt]enemos|[Ll]levamos|[Ss]omos)\b|我们|本店|本公司"
)
# The writer's "we", and everyone's, are not the business's.
EDITORIAL = re.compile(
    r"\bwe(?:['’]d| would| also)? (?:recommend|suggest|advise|think|like|mentioned|saw|covered"
    r"|chose|picked|compared|ranked|selected)\b"
    r"|\bwe(?:['’]ll| will) (?:cover|look|explain|explore|compare|show|walk|break)\b|\blet us\b"
    r"|\bour (?:\w+ )?(?:picks?|guide|list|advice|verdict|"
    r"recommendations?|favou?rites?|checklist|planet|oceans?|landfills|homes|lives)\b"
    r"|\bwir empfehlen|\bempfehlen wir|\bunser\w* (?:tipp|empfehlung|ratgeber)|\bnuestra guía"
    r"|\bnuestra recomendación|我们(?:建议|推荐)",
    re.I,
)
EVERYONE = re.compile(r"\b(?:(?:most|many|all|few|some) of us|we all)\b", re.I)
BOAST = re.compile(
    r"\baward(?:s|ed|-winning)?\b|\b(?:certified|accredited|licen[sc]ed|insured|top-rated)\b|24/7"
    r"|\b(?:preisgekrönt|zertifiziert|premiad|galardonad|certificad|acreditad)\w*|获奖|荣获|认证",
    re.I,
)


def is_claim(figure: Figure, sentence: Sentence, index: SourceIndex, *, own: bool) -> bool:
    text = sentence.text
    before = text[max(0, figure.start - 40) : figure.start]
    written, after = text[figure.start : figure.end], text[figure.end :]
    if IDIOM.match(text, figure.start) or (sentence.is_title and COUNTDOWN.match(text)):
        return False
    if figure.unit in CURRENCIES or figure.unit == "%":
        return True
    if set(figure.values) in ({0}, {1}) and (figure.spelled or not figure.unit):
        return False  # "One day", "ein Jahr", 一天 and "zero waste" are words more than numbers.
    if figure.unit:
        return not before.endswith("第")
    if figure.values[-1] > 999 and not written.replace("-", "").isdigit():
        return True
    few = figure.values[-1] <= FEW and figure.spelled and not (figure.hedge or own)
    numbering = not before.strip() and re.match(r"[.):、]|\s[-–]|$", after)
    listing = (
        figure.values[-1] <= LONGEST_LIST
        and not figure.hedge
        and (
            (sentence.is_title and not own)
            or LABEL_BEFORE.search(before)
            or LIST_AFTER.match(after)
        )
    )
    return not (
        few
        or listing
        or (numbering and not (sentence.labels and sentence.offset))
        or SUFFIX.match(after)
        or (not figure.spelled and _ends_name(before, written, after, index))
    )


def _ends_name(before: str, written: str, after: str, index: SourceIndex) -> bool:
    """As in Microsoft 365 and ISO 27001, but not "in Leeds 400 homes"."""
    word = re.search(r"\b([^\W\d]+) $", before)
    if not word or word[1].islower():
        return False
    counts = not word[1].isupper() and re.match(r" [a-z]{3,}s\b| people", after)
    named = not counts and word[1] in names_in(f"{before}with", index)
    return named or (not is_small(word[1], index.language) and index.spells(f"{word[0]}{written}"))


def names_in(text: str, index: SourceIndex) -> list[str]:
    """The words that a capital marks as names, and that no source writes without it."""
    found = []
    for at, word in enumerate(words(text)):
        if word.text.islower():
            continue
        name = re.sub(r"['’]s$", "", word.text)
        # A sentence's first word has a capital anyway, and so has every German noun.
        opens = not at or not re.search(r"[\w,;] $", text[max(0, word.start - 2) : word.start])
        marked = name[1:] != name[1:].lower() or (
            index.language != "de" and name[0].isupper() and (not opens or name in index.spellings)
        )
        common = name.lower() in index.spellings or is_small(name, index.language)
        if marked and not common and len(fold(name)) > 2 and name.isalpha():
            found.append(name)
    return list(dict.fromkeys(found))


def speaks_for_site(text: str, site_name: str) -> bool:
    named = site_name and re.search(rf"(?<!{LETTER}){re.escape(site_name)}(?!{LETTER})", text)
    says_we = WE.is_in(text) and WE.is_in(EDITORIAL.sub("", text))
    return bool(named or (says_we and not EVERYONE.search(text)))
