"""The wording of cookie notices, in the languages that are most often met."""

import re

from steps.content.text.rare_pattern import RarePattern

COOKIES = r"(?:cookie|çerez|ciasteczk|eväste|kakor|куки|クッキー|쿠키)"
NAMES_COOKIES = RarePattern("(?i)" + COOKIES.replace("i", "[iİı]"))  # As `re` reads an i.
# A site that speaks of its own cookies. An article about cookies seldom does.
WE_USE_COOKIES = re.compile(
    r"\b(?:we|th(?:is|ese) (?:web ?)?(?:site|page)s?|our (?:web)?site|wir|diese (?:web)?s\w+"
    r"|nous|ce site|est[ea] (?:sitio|site|web|página)|questo sito|wij|deze (?:web)?site|vi"
    r"|ta strona|этот сайт|мы)\b[^.]{0,40}?"
    r"\b(?:uses?|verwende[nt]|nutz(?:en|t)|setz(?:en|t)|utili[sz]+\w+|usa|gebruik\w+|använder"
    rf"|bruger|bruker|używa\w*|korzysta\w*|использу\w+)\b[^.]{{0,40}}?{COOKIES}"
    rf"|\b(?:utilizamos|usamos|utilizziamo|używamy|käytämme)\b[^.]{{0,40}}?{COOKIES}"
    rf"|(?:当|本)(?:ウェブ)?(?:サイト|网站|網站)[^。]{{0,40}}?{COOKIES}",
    re.I,
)
# What a notice is about. Each is one topic, however it is worded.
TOPICS = [
    re.compile(words, re.I)
    for words in (
        r"consent|consens|einwillig|zustimm|toestemming|zgod|samtyck|suostum|согласи|同意|동의|rıza",
        r"accept|akzept|acept|accett|aceit|akcept|godkänn|принят|kabul",
        r"privacy|datenschutz|confidentialité|privacidad|prywatnoś|конфиденциальн|プライバシー|隐私",
        r"personali[sz]|personalizz|персонализ|パーソナライズ|个性化",
        r"advertis|werbung|publicit|publicidad|pubblicit|advertenti|reklam|реклам|広告|广告|광고",
        r"partner|vendors|partenaires|socios|parceiros|партн[её]р|パートナー|合作伙伴",
        r"tracking|traceurs|legitimate interest|berechtigte\w* interesse|intérêt légitime",
    )
]
SUBJECT = re.compile(
    rf"{COOKIES}|consent|consens|einwillig|privacy|datenschutz|privacidad|tracking|gdpr|dsgvo|rgpd",
    re.I,
)
LEAST_TOPICS = 3
SHARE = 0.75


def is_consent_wall(title: str, text: str) -> bool:
    """It asks for consent to cookies nearly throughout, and its title promises something else."""
    if SUBJECT.search(title) or not NAMES_COOKIES.is_in(text):
        return False
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    about = sum(len(line) for line in lines if any(topic.search(line) for topic in TOPICS))
    topics = sum(bool(topic.search(text)) for topic in TOPICS)
    return topics >= LEAST_TOPICS and about > SHARE * sum(map(len, lines))
