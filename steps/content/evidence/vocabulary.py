"""Words that say nothing about a figure's subject, and words that say the same thing."""

from functools import cache

from steps.content.words import stem

FILLER = {
    "en": """
    about above according across actually after again ahead all allow almost along already also
    although always among amount another any anywhere approximately around aside available average
    back based because been before being below between both bring come common commonly could
    currently data depending did down during each either enough entire estimate even ever every
    example expect far few fewer figure find first found full further general generally get give go
    going good got had he her here his however idea include just keep know least less like likely
    little look lot made main make many may me mean might mind more most much must nearly need never
    new next no normally note now number off often once one only other out over overall own per
    person plan put quite range rather really recent recommend report research right roughly rule
    said same say see set several shall she should show simply since single so some somewhere still
    study such suggest survey take tend thing think those though through thumb time today too total
    toward try typical typically under until up upon us use usual usually various very want way well
    whether while whole within without would yet you'll you're
    """,
    "de": "etwa rund circa ungefähr laut meist durchschnittlich durchschnitt schnitt pro rechnen "
    "liegen liegt betragen beträgt mehr weniger zwischen ab bis studie",
    "es": "aproximadamente alrededor cerca según unos unas media promedio suele suelen más menos "
    "entre desde hasta cada estudio",
}
# The first word of each line stands for the rest.
SYNONYMS = {
    "en": """
    cost price pay paid charge fee spend spent expense budget bill run
    company business organization organisation org firm
    customer client buyer shopper consumer
    employee staff worker workforce
    home house household residential homeowner family
    start begin entry cheapest
    grow rise increase climb jump rose grew growth
    reduce cut drop fall decrease lower reduction fell shrink shrank
    produce generate create
    buy purchase bought
    global worldwide world globally
    US USA america american
    UK britain british
    year annual annually yearly
    month monthly
    week weekly
    day daily
    last lifetime lifespan life
    finish complete completion done
    big large largest biggest
    trash garbage rubbish waste
    send mail sent
    book reserve
    user seat
    tier edition
    worry concern fear
    believe feel
    """,
    "de": """
    kosten kostet preis preise zahlen zahlt gebühr bezahlen
    unternehmen firma firmen betrieb
    dauern dauert dauer
    """,
    "es": """
    coste costo cuesta cuestan costar precio pagar paga tarifa cobra
    empresa compañía negocio
    durar dura tarda tardar duración
    """,
    "zh": "价格 费用 成本 售价 收费 花费 \n 公司 企业",
}


@cache
def filler(language: str) -> frozenset[str]:
    return frozenset(stem(word, language) for word in FILLER.get(language, "").split())


@cache
def synonyms(language: str) -> dict[str, str]:
    groups = [line.split() for line in SYNONYMS.get(language, "").splitlines()]
    return {stem(word, language): stem(group[0], language) for group in groups for word in group}
