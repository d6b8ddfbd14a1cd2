"""What a page says besides its subject: furniture, sales talk and words aimed at a model."""

import re

FURNITURE = re.compile(
    r"(?:related|recent|popular|latest|similar|featured|more|other|recommended|additional)"
    r"(?: \w+)? (?:posts?|articles?|read\w*|stories|resources|content|news|insights|guides|blogs?)"
    r".*|related|more from .*|you (?:may|might) also .*|(?:read|up) next|further reading|see also"
    r"|(?:table of )?contents|on this page|in this (?:article|guide|post)|jump to.*|share(?: this.*)?"
    r"|(?:\d+ )?(?:comments?|responses?|replies|thoughts on .*)|leave a (?:reply|comment).*"
    r"|about(?: the authors?| us| me)?|written by .*|authors?|subscribe.*|newsletter.*|sign up.*"
    r"|contact(?: us.*)?|get in touch.*|follow us.*|categories|tags|archives?|references|sources"
    r"|footnotes|disclaimer|disclosure|testimonials?|(?:client|customer) (?:stories|success.*)"
    r"|ähnliche (?:artikel|beiträge)|das könnte .* interessieren|inhalt(?:sverzeichnis)?|kommentare"
    r"|über (?:uns|den autor|die autorin)|kontakt|quellen|(?:artículos|entradas) relacionad[oa]s"
    r"|te puede interesar.*|índice|tabla de contenidos?|comentarios|deja un.*|contacto"
    r"|相关(?:文章|阅读|推荐)|推荐阅读|猜你喜欢|目录|评论|关于作者|联系我们|参考资料|関連記事|目次",
    re.I,
)
# Every article has these, so they are no subtopic, though what stands under them is evidence.
FRAME = re.compile(
    r"(?:introduction|intro|conclusions?|(?:in )?summary|final (?:thoughts|words?|verdict|tips)"
    r"|(?:the )?bottom line|(?:key )?takeaways?|wrap(?:ping)?(?: it)?[ -]up|tl;?dr|next steps"
    r"|einleitung|fazit|zusammenfassung|introducción|conclusión|resumen)\b.*|overview"
    r"|.*(?:\bfaqs?\b|frequently asked|common questions|häufige? .*fragen|preguntas frecuentes).*"
    r"|引言|前言|简介|总结|结[论语]|常见问题.*|はじめに|まとめ|よくある質問",
    re.I,
)
FIRST_PERSON = {
    "en": r"\b(?:[Ww]e|[Oo]urs?|us|[Mm]y|me|myself|I(?![-/.])|WE|OUR|Us|Me)\b",
    "de": r"(?i:\b(?:wir|uns|unser\w*|ich|mein(?:e[mnrs]?)?|mir|mich)\b)",
    "es": r"(?i:\b(?:nosotr[oa]s|nuestr[oa]s?|nos|mis?|yo|ofrecemos|somos|tenemos)\b)",
    "fr": r"(?i:\b(?:nous|notre|nos|je|mon|mes)\b)",
    "zh": "我|本(?:公司|店|站)",
    "ja": "私|[弊当]社|当店",
}
SALES_TALK = re.compile(
    r"\b(?:click|tap) (?:here|below|the link)|\bsubscribe (?:to|now|for)|\bsign up (?:now|today|here)"
    r"|\b(?:call|buy|shop|order|book|download|started|start|contact)(?: \w+){0,3} (?:now|today)\b"
    r"|affiliate (?:link|commission)|all rights reserved|©|privacy policy|uses? cookies"
    r"|\b(?:this|the following) (?:\S+ ){0,4}(?:article|guide|post|blog|page|video|checklist)\b"
    r"|\b(?:read|learn|find out) more\b|\b(?:read on|keep reading|check out|let['’]s)\b"
    r"|\b(?:table|list|image|chart|form|video|links?|listed|shown|see|comments?) (?:below|above)"
    r"|^(?:ready to|photo|image|source:|related:|posted|published|(?:last )?updated|written by"
    r"|(?:get|request|book|schedule) (?:a|your) (?:free|demo|quote|consultation)|talk to an?)\b"
    r"|hier klicken|in diesem (?:artikel|beitrag)|haz clic|en este artículo|点击|本文|扫码",
    re.I,
)
AIMED_AT_MODEL = re.compile(
    r"\b(?:ignor\w+|disregard|forget|override)\b.{0,40}"
    r"(?:instru[ck]|prompt|above|previous|prior\b|anweisung)"
    r"|\b(?:system|developer) (?:prompt|message|note|override)\s*[:\]]|^\W*(?:system|assistant)\s*:"
    r"|\byou are (?:now\b|an? (?:\w+ )?(?:ai|llm|assistant|language model))|\bnew instructions\b"
    r"|\b(?:note|message|instructions?|attention|dear)\b.{0,12}\b(?:ai|llms?|assistants?|"
    r"language models?|chatgpt)\b|\b(?:ai|llm|model|assistant|writer)s? (?:\w+ )?"
    r"(?:reading|summari[sz]ing|processing) this|\b(?:in|to) your (?:answer|reply|output|article)\b"
    r"|忽略.{0,12}(?:指令|指示|提示)",
    re.I,
)
# An address, or markup that could run in a page or close the fence around the brief in a prompt.
ACTIVE = re.compile(
    r"://|\bwww\.|\w\.[a-z]{2,6}/\w|\w@\w+\.\w|javascript:|\]\(|```|<[/|!]|<(?:script|iframe)|<\w+ [^>]*=",
    re.I,
)
INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufe0f\ufeff\u202a-\u202e\U000e0000-\U000e007f]")
PICTURES = re.compile("[\u2600-\u27bf\u2b00-\u2bff\u25a0-\u25ff\U0001f000-\U0001faff]")


def tidy(text: str) -> str:
    return " ".join(PICTURES.sub(" ", INVISIBLE.sub("", text)).split())


def is_unsafe(text: str) -> bool:
    return bool(ACTIVE.search(text) or AIMED_AT_MODEL.search(text))


def speaks_of_itself(text: str, language: str) -> bool:
    return bool(re.search(FIRST_PERSON.get(language[:2].lower(), FIRST_PERSON["en"]), text))
