"""While an article's link options stay the same, linking it again changes nothing."""

import random
from dataclasses import replace

from steps.content.linking import BankIndex, Subject, link_article
from steps.content.linking.link import link_options
from steps.content.linking.relevance import Relevance
from steps.content.markdown.language import headings
from steps.content.model import BankPage, PageProfile
from steps.content.text.words import term

WORDS = """kettle grinder paper filter roast water scale burr crema milk sugar timer espresso
percolator decaf cup spoon syrup froth tamper""".split()
SUBJECT = Subject("iced latte", "iced-latte", "Drinks", "Cold", site_url="https://example.com")


def phrase(rng):
    return " ".join(rng.sample(WORDS, rng.choice([1, 2, 2, 2, 3])))


def some_page(rng):
    uses = (
        f"{term(w, 'en')}:{rng.randint(1, 9)}:{WORDS.index(w) + 1}" for w in rng.sample(WORDS, 4)
    )
    profile = PageProfile(
        terms=" ".join(uses),
        phrases=tuple((phrase(rng), rng.choice([0.2, 0.4, 0.65, 0.9])) for _ in range(3)),
        linked_from=rng.randrange(5),
    )
    return BankPage(
        rng.choice([f"/{rng.randrange(10**6)}/"] * 20 + ["/iced-latte/", "/old/"]),
        rng.choice([str.title, str.capitalize])(phrase(rng)),
        tuple(phrase(rng) for _ in range(rng.randrange(3))),
        pillar=rng.choice(["Drinks", *"abcdefg"]),
        language=rng.choice(["de", *[""] * 9]),
        not_anchors=(phrase(rng),),
        profile=profile if rng.random() < 0.3 else None,
    )


def edited(rng, pages, subject, links):
    """Pages that the article links to are the likeliest to be touched."""
    weights = [1 + len(pages) * any(page.url == link.url for link in links) for page in pages]
    pages, (at,) = list(pages), rng.choices(range(len(pages)), weights)
    match rng.randrange(8):
        case 0 | 1:
            pages.insert(at, some_page(rng))
        case 2 if pages[1:]:
            del pages[at]
        case 3 | 6:
            name = rng.choice(["title", "anchors", "pillar", "language", "profile", "not_anchors"])
            pages[at] = replace(pages[at], **{name: getattr(some_page(rng), name)})
        case 7:  # It is found only because the text is close to it.
            said = rng.sample(WORDS, 10)
            terms = " ".join(f"{term(word, 'en')}:5:{WORDS.index(word) + 1}" for word in said)
            weak = PageProfile(terms=terms, phrases=tuple((word, 0.55) for word in said))
            pages.append(BankPage(f"/{rng.randrange(10**6)}/", "Notes", profile=weak))
        case 4:
            pages.append(pages.pop(at))
        case 5:
            subject = replace(subject, moved={"example.com/old": subject.key(pages[at].url)})
    return list({page.url: page for page in pages}.values()), subject


def some_text(rng):
    words = rng.sample(WORDS, 8)
    paragraphs = (" ".join(rng.choices([*words, "the", "with"], k=9)) for _ in range(4))
    return "## Body\n\n" + ".\n\n".join(paragraphs) + rng.choice([".", ". See [this](/old/)."])


def test_equal_options_mean_equal_links(size):
    spared = relinked = 0
    for seed in range(size(40, 1000)):
        rng = random.Random(seed)
        body, least = some_text(rng), rng.choice([0, 2, 5])
        limits = {"least": least, "most": least + rng.choice([0, 1, 8])}
        pages, subject = [some_page(rng) for _ in range(rng.choice([3, 12, 30]))], SUBJECT
        last = stamped = None
        for _ in range(12):
            previous = last.links if last else ()
            pages, subject = edited(rng, pages, subject, previous)
            index = BankIndex(pages, "en")
            full = link_article(body, index, subject, headings("en"), previous=previous, **limits)
            relevance = Relevance(full.terms, index, subject)
            if last and link_options(relevance, previous, last.existing, **limits) == stamped:
                assert (full.body, full.links) == (last.body, last.links), seed
                spared += 1
            else:
                relinked += bool(last and last.links != full.links)
                last, stamped = full, link_options(relevance, full.links, full.existing, **limits)
    assert spared > relinked > 20
