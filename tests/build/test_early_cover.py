"""A paid cover is bought beside the draft, unless it needs the draft or the draft is in doubt."""

import tarfile
from pathlib import Path

from tests.site import SLUG, eventually
from tests.standin import author

RELEASED = Path(__file__).parents[1] / "upgrade" / "workspace-0.1.0.tar.xz"


def cover_prompt(site):
    return next(r.json()["prompt"] for r in site.standin.requests if r.kind == "image")


def test_covers_stop_starting_early_once_a_draft_fails_and_none_is_bought_twice(site):
    def empty_draft_after_the_cover(prompt, salt):
        eventually(lambda: site.standin.count("image"))
        return author.draft(prompt) | {"title": "<b></b>"}

    site.buy_covers()
    first, second = site.many_keywords(2)
    site.openai.authors["write"] = empty_draft_after_the_cover
    assert site.bought("doit", "-n", "1", status=None) == ["image", "write", "write"]
    assert "The article speaks of: " in cover_prompt(site)

    site.openai.authors["write"] = author.draft
    assert site.bought("pseo", "retry", first) == ["review", "write"]
    assert site.article(first)["cover"]["alt"] == "coffee topic 0"
    site.append("prompts/voice.md", "Be brisk.\n")
    assert site.bought("pseo", "build", second, "--until", "write") == ["write"]


def test_a_cover_prompt_from_0_1_0_waits_for_the_draft_and_updating_it_buys_no_cover(site):
    site.buy_covers()
    with tarfile.open(RELEASED) as archive:
        name = next(name for name in archive.getnames() if name.endswith("prompts/cover.md"))
        site.write("prompts/cover.md", archive.extractfile(name).read())
    site.doit()
    assert site.article()["meta_description"] in cover_prompt(site)

    site.pseo("approve", SLUG)
    site.append("prompts/voice.md", "Be brisk.\n")  # The draft is stale, and the cover is not.
    assert site.json("prompts", "update")["replaced"] == ["cover.md"]
    assert site.bought() == []
    site.pseo("reset", SLUG)
    assert site.bought() == ["review", "write"]
