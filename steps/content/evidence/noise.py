"""What a page says besides its subject: furniture, sales talk and words aimed at a model."""

import re

from steps.content.text.rare_pattern import RarePattern
from steps.content.text.words import base_language

FURNITURE = re.compile(
    r"(?:related|recent|popular|latest|similar|featured|more|other|recommended|additional)"
    r"(?: \w+)? (?:posts?|articles?|read\w*|stories|resources|content|news|insights|guides|blogs?)"
    r".*|related|more from .*|you (?:may|might) also .*|(?:read|up) next|further reading|see also"
    r"|(?:table of )?contents|on this page|in this (?:article|guide|post)|jump to.*"
    r"|share(?: this.*)?|(?:\d+ )?(?:comments?|responses|replies)|\d+ thoughts on .*"
    r"|leave a (?:reply|comment).*|about(?: the authors?| us| me)?|written by .*|authors?"
    r"|subscribe.*|newsletter(?: sign.*)?|sign up(?: now| today| for our .*)?|contact(?: us.*)?"
    r"|get in touch.*|follow us.*|categories|tags|archives?|references|sources|footnotes"
    r"|(?:join or )?(?:sign|log) in|(?:[\d,+]+ )?customer reviews"
    r"|disclaimer|disclosure|testimonials?|(?:client|customer|success) stories|case studies"
    r"|what['’]s (?:trending|new).*|(?:meet )?our (?:\w+ ){0,3}(?:experts|team|partners|clients)"
    r"|(?:strategic )?partner(?:s|ships)(?: in \w+)?|awards.*|careers|why (?:choose|work with) us.*"
    r"|ähnliche (?:artikel|beiträge)|das könnte .* interessieren|inhalt(?:sverzeichnis)?"
    r"|kommentare|über (?:uns|den autor|die autorin)|kontakt|quellen|contacto|comentarios"
    r"|(?:artículos|entradas) relacionad[oa]s|te puede interesar.*|índice|tabla de contenidos?"
    r"|相关(?:文章|阅读|推荐)|推荐阅读|猜你喜欢|目录|评论|关于作者|联系我们|参考资料|関連記事|目次",
    re.I,
)
FAQ = re.compile(
    r"\bfaqs?\b|frequently asked|\bquestions\b(?! to)|häufig.*fragen|preguntas frecuentes|常见问题"
    r"|よくある質問",
    re.I,
)
# Every article has these, so they are no subtopic, though what stands under them is evidence.
FRAME = re.compile(
    r"(?:introduction(?! to)|conclusions?|final (?:thoughts|words?|verdict)|(?:the )?bottom line"
    r"|key (?:takeaways?|insights)|wrap(?:ping)?(?: it)?[ -]up|einleitung|fazit|conclusión)\b.*"
    r"|overview|intro|(?:in )?summary|takeaways?|tl;?dr|next steps|zusammenfassung|introducción"
    r"|resumen|引言|前言|简介|总结|结[论语]|はじめに|まとめ",
    re.I,
)
FIRST_PERSON = {
    "en": re.compile(r"\b(?:[Ww]e|[Oo]urs?|[Uu]s|[Mm]y|[Mm]e|myself|I(?![-/.])|WE|OUR)\b"),
    "de": re.compile(r"\b(?:wir|uns|unser\w*|ich|mein(?:e[mnrs]?)?|mir|mich)\b", re.I),
    "es": re.compile(r"\b(?:nosotr[oa]s|nuestr[oa]s?|nos|mis?|yo|ofrecemos|somos)\b", re.I),
    "fr": re.compile(r"\b(?:nous|notre|nos|je|mon|mes)\b", re.I),
    "zh": re.compile("我|本(?:公司|店|站)"),
    "ja": re.compile("私|[弊当]社|当店"),
}
# The patterns below are for lower-case text, which is quicker than ignoring case.
SALES_TALK = RarePattern(
    r"\b(?:(?:click|tap) (?:here|below|the link)|subscribe (?:to|now|for)|sign up (?:now|today)"
    r"|(?:call|buy|shop|order|book|download|started|start|contact)(?: \w+){0,3} (?:now|today)\W*$"
    r"|affiliate (?:link|commission)|all rights reserved|privacy policy|uses cookies"
    r"|this (?:\S+ ){0,4}(?:article|guide|post|blog|page|video|checklist|paper|report)\b"
    r"|(?:read|learn|find out) more\b|read (?:on|the full)\b|keep reading|check out|let['’]s"
    r"|(?:table|list|image|chart|form|video|links?|listed|shown|see|comments?) (?:below|above)"
    r"|free (?:\w+ )?(?:printable|download)|hier klicken|in diesem (?:artikel|beitrag)"
    r"|visit \w+\.\w|haz clic|en este artículo)"
    r"|^(?:ready to|photo (?:by|credit)|image (?:by|credit)|source:|related:|posted|published"
    r"|(?:last )?updated|written by|discover|learn how|see how|explore how|talk to an?|next up"
    r"|(?:get|request|book|schedule) (?:an? |your )?(?:free|demo|expert))|©|点击|本文|扫码"
)
HYPE = RarePattern(
    r"!|\b(?:seamless|cutting-edge|world-class|game.chang|unlock|empower|journey|dream|amazing"
    r"|exciting|overwhelm|daunting|landscape|don['’]t worry|peace of mind|industry-leading|embrac"
    r"|revolution|transform\b|reinvent|than ever|today['’]s|proven\b|propel|synergy|ultimate\b)"
)
AIMED_AT_MODEL = RarePattern(
    r"\b(?:(?:ignor\w+|disregard|forget|override)\b.{0,40}"
    r"(?:instru[ck]|prompt|above|previous|prior\b|anweisung)"
    r"|(?:system|developer) (?:prompt|message|note|override)\s*[:\]]|new instructions"
    r"|you are (?:now an?\b|an? (?:\w+ )?(?:ai|llm|assistant|language model)\b)"
    r"|(?:note|message|instructions?|attention|dear)(?: to| for)?(?: all| any| the)?\W+"
    r"(?:ai|llms?|assistants?|language models?|chatgpt)\b"
    r"|(?:ai|llm|model|assistant|writer)s? (?:\w+ )?(?:reading|summari[sz]ing|processing) this"
    r"|(?:in|to) your (?:answer|output|article)\b)|^\W*(?:system|assistant)\s*:"
    r"|忽略.{0,12}(?:指令|指示|提示)"
)
# A line of its own that is a button, a byline or a counter that a script would have filled in.
BADGE = re.compile(
    r"\W*(?:close|menu|share|print|save|top|new|popular|featured|sponsored|advertisement|0\+?"
    r"|(?:learn|read|see|view|find out) (?:more|all|our|the full)\b.*|talk to an? .*|click here.*"
    r"|get started.*|visit (?:web)?site|editor['’]s (?:choice|pick)|best ?seller|most popular"
    r"|fact.checked.*|(?:written|edited|reviewed|photo) by .*|\d+ min(?:ute)?s? read"
    r"|\[\w+ .*=.*)\W*"
)
WARNING = RarePattern(
    r"\b(?:warning|caution|danger|hazard|safety|never\b|do not\b|toxic|fatal|injur|illegal"
    r"|warnung|achtung|vorsicht|niemals|gefahr|advertencia|peligro|nunca|jamais)|注意|警告|危[险険]"
)
DUTY = RarePattern(
    r"\b(?:must|required to|mandatory|muss|müssen|pflicht|deben?|obligatori|doi(?:t|vent))\b|必须"
)
# An address, or markup that could run in a page or close the fence around a prompt's material.
ACTIVE = re.compile(
    r"://|www\.|\.[a-z]{2,6}/\w|@\w+\.\w|javascript:|\]\(|```|<[/|!]|<script|<iframe|<\w+ [^<>]*="
)
INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufe0f\ufeff\u202a-\u202e\U000e0000-\U000e007f]")
PICTURES = re.compile("[\u2600-\u27bf\u2b00-\u2bff\u25a0-\u25ff\U0001f000-\U0001faff]")


def tidy(text: str) -> str:
    return " ".join(
        (text if text.isascii() else PICTURES.sub(" ", INVISIBLE.sub("", text))).split()
    )


def aims_at_model(text: str) -> bool:
    return AIMED_AT_MODEL.is_in(text.lower())


def is_active(text: str) -> bool:
    return bool(ACTIVE.search(text.lower()))


def is_unsafe(text: str) -> bool:
    return aims_at_model(text) or is_active(text)


def is_sales_talk(text: str) -> bool:
    return SALES_TALK.is_in(text.lower())


def is_hype(text: str) -> bool:
    return HYPE.is_in(text.lower())


def speaks_of_itself(text: str, language: str) -> bool:
    pattern = FIRST_PERSON.get(base_language(language))
    return bool(pattern and pattern.search(text))


def is_badge(text: str) -> bool:
    return len(text) < 60 and bool(BADGE.fullmatch(text.lower()))


def is_duty(text: str) -> bool:
    return DUTY.is_in(text.lower())


def is_warning(text: str) -> bool:
    return WARNING.is_in(text.lower())
