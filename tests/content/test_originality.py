import random
import subprocess
import sys

import pytest

from steps.content.model import Article, Source
from steps.content.near_duplicates import near_duplicates, signature
from steps.content.originality import copied_passages

RUN = "Cold water draws flavour from coarse grounds slowly, so the drink tastes smooth and sweet"
PAGE = Source("S1", "Cold brew", "https://example.com/", f"## Why\n\n{RUN}. Try it.")
CHINESE = "冷水会慢慢地从粗研磨的咖啡粉里萃取出风味，所以喝起来顺滑而且带有甜味"


def copies(body, sources=(PAGE,), description="About it.", language="en"):
    return copied_passages(Article("T", "T", description, body), sources, language=language)


def test_a_copy_is_quoted_once_as_it_stands_in_the_article():
    copy = RUN.upper().replace(",", ";")
    [finding] = copies(f"Hello.\n\nWe know that {copy.replace('COARSE', '*COARSE*')} today.")
    assert (finding.rule, finding.quote, finding.line) == ("copied_passage", copy, 3)
    assert "S1" in finding.message


@pytest.mark.parametrize(("length", "found"), [(11, 0), (12, 1)])
def test_twelve_words_make_a_copy(length, found):
    assert len(copies(" ".join(RUN.split()[:length]))) == found


def test_metadata_is_checked():
    assert [finding.part for finding in copies("Fine.", description=RUN)] == ["meta_description"]


def test_a_copy_cannot_hide_in_short_list_items():
    words = RUN.split()
    findings = copies(f"- {' '.join(words[:7])}\n- {' '.join(words[7:])}")
    assert [(finding.line, finding.quote) for finding in findings] == [
        (1, " ".join(words[:7])),
        (2, " ".join(words[7:])),
    ]


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (f'One roaster explains: "{RUN}."', 0),
        (f"“{RUN},” the roaster says.", 0),
        (f"> {RUN}. — The Roastery", 0),
        (f"> {RUN}.\n>\n> — The Roastery", 0),
        (f"As the roaster puts it:\n\n> {RUN}.", 0),
        (f'It is simple. "{RUN}."', 1),
        (f"> {RUN}.", 1),
    ],
)
def test_only_an_attributed_quotation_is_exempt(body, found):
    assert len(copies(body)) == found


def test_the_sites_own_words_are_free_even_if_a_page_has_them_too():
    assert copies(RUN, [PAGE, Source("facts", "Facts", "facts.md", RUN, own=True)]) == []


def test_a_chinese_word_is_about_two_characters():
    sources = [Source("S1", "", "https://example.com/", CHINESE)]
    assert copies(f"{CHINESE[:14]}。", sources, language="zh") == []
    assert [f.quote for f in copies(f"据说{CHINESE}。", sources, language="zh")] == [CHINESE]


def text(seed, length=300):
    return random.Random(seed).choices([f"w{n}" for n in range(3000)], k=length)


def city_page(city):
    return " ".join(city if place % 20 == 0 else word for place, word in enumerate(text(0)))


def test_pages_that_differ_in_a_city_are_near_duplicates_and_others_are_not():
    bodies = {"leeds": city_page("Leeds"), "york": city_page("North York")}
    bodies |= {f"other-{seed}": " ".join(text(seed)) for seed in range(1, 40)}
    bodies |= {"same-opening": " ".join(text(1)[:75] + text(99)), "empty": "", "blank": " "}
    [(first, second, similarity)] = near_duplicates({k: signature(v) for k, v in bodies.items()})
    assert (first, second) == ("leeds", "york")
    assert 0.6 < similarity < 0.9


def test_a_crowd_of_like_pages_names_each_once_not_every_pair():
    signatures = {f"city-{n}": signature(city_page(f"City{n}")) for n in range(300)}
    pairs = near_duplicates(signatures)
    assert {name for pair in pairs for name in pair[:2]} == set(signatures)
    assert len(pairs) < len(signatures)
    assert pairs == near_duplicates(dict(reversed(signatures.items())))


def test_a_signature_is_the_same_in_another_process():
    code = f"from steps.content.near_duplicates import signature; print(signature({RUN!r}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == signature(
        RUN
    )


def test_a_postal_address_is_no_copy_but_a_copy_in_title_case_is():
    address = "to the Example Department of Records, One Commerce Plaza, 99 Main Avenue, Albany"
    assert copies(f"Post it {address}.", [Source("S1", "", "", f"Send it {address}.")]) == []
    assert copies(RUN.title())
