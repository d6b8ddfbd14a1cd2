"""Proposals in the dashboard, from the marked difference to the live site."""

from contextlib import closing

from selectolax.lexbor import LexborHTMLParser

from steps.build.planning import open_cache
from steps.editorial.proposals import propose
from steps.workspace import Workspace
from tests.releasing import add_sentence, publish
from tests.revising import FACTS, PRICE, state_in_drafts, text
from tests.site import SLUG
from tests.web.reading import words


def test_edits_are_accepted_singly_or_across_articles_and_released(site, web):
    site.configure(publish={"live": {"kind": "static"}})
    live, unread, moved = slugs = site.many_keywords(3)
    site.doit()
    for slug in slugs:
        add_sentence(site, "The kit is blue.\n\nThe jar is tall.", slug)
    site.pseo("approve", live)
    publish(site, live)
    assert "No proposal is waiting" in web.get("/proposals").text
    workspace = Workspace(site.root)
    texts = {"The kit is blue.": "The kit is <green>.", "The jar is tall.": "The jar is short."}
    with closing(workspace.store):
        for slug in slugs:
            propose(open_cache(workspace), slug, "facts", "The range has changed.", texts)

    page = LexborHTMLParser(web.get("/proposals").text)
    assert [node.text() for node in page.css(".proposed ins")][:2] == [" <green>", " short"]
    assert "The range has changed." in page.text() and "/proposals" in web.get("/").text
    edits = [box.attrs["value"] for box in page.css("[data-edit]")]
    [listed] = web.get("/api/proposals", params={"slugs": live}).json()["proposals"][live]
    assert edits[:2] == [f"{live}/{edit['id']}" for edit in listed["edits"]]
    assert edits[0] in web.get(f"/articles/{live}").text

    assert web.post("/api/proposals/reject", json={"edits": edits[1:2]}).json()["ok"]
    read = web.get(f"/api/articles/{moved}").json()
    red = {"body": read["text"]["body"].replace("is blue", "is red"), "version": read["version"]}
    saved = web.put(f"/api/articles/{moved}/text", json=read["text"] | red).json()
    assert "Dropped 1 proposed edit" in saved["message"]
    body = {"edits": edits[::2], "approve": True}
    assert web.post("/api/proposals/accept", json=body).status_code == 400
    answer = web.post("/api/proposals/accept", json=body | {"by": "Editor"}).json()
    assert [bool(result["problem"]) for result in answer["results"]] == [False, False, True]
    assert not answer["ok"] and "is red" in site.read(f"cache/{moved}/article-content.md")
    approvals = {a["slug"]: a["approval"] for a in web.get("/api/articles").json()["articles"]}
    assert approvals[live]["valid"] and approvals[live]["by"] == "Editor" and not approvals[unread]
    assert "Text revised</b> by Editor" in web.get(f"/articles/{live}/history").text

    published = site.root / f"site/live/{live}/index.html"
    assert "is blue" in published.read_text()
    assert f"/release?to=live&amp;slugs={live}" in web.get("/proposals").text
    assert web.post("/api/environments/live/publish", json={"slugs": [live]}).json()["ok"]
    assert "&lt;green&gt;" in published.read_text() and "is tall" in published.read_text()
    assert "can be updated" not in web.get("/proposals").text

    asked = {"slugs": [live], "note": "Add: Ask us anything.", "by": "Editor"}
    assert web.post("/api/revise", json=asked | {"sources": ["../notes.md"]}).status_code == 400
    assert web.post("/api/revise", json=asked | {"note": " "}).status_code == 400
    assert web.get("/api/build").json()["state"] == "idle"


def test_only_edits_for_todays_facts_are_offered_and_a_note_without_one_says_why(site, web):
    def page(path=f"/articles/{SLUG}"):
        return words(web.get(path))

    def offered():
        found = web.get("/api/proposals").json()["proposals"].get(SLUG, [])
        return [edit for proposal in found for edit in proposal["edits"]]

    site.configure(rules={"min_words": 300, "keyword_density": 0})
    site.write("prompts/facts.md", FACTS)
    site.keywords("cold brew ratio", "kettles")
    state_in_drafts(site, {"cold brew ratio": [PRICE]})
    site.doit()
    site.pseo("approve", "--yes")
    assert "voids its approval" in web.get(f"/articles/{SLUG}").text  # Asked before a repair.
    price = words(web.post("/site/facts/price", json={"text": FACTS.replace("$89", "$99")}))
    assert "1 pinned article gets a proposal" in price
    assert "not be rewritten" not in price and "will be revised" not in price
    site.replace("prompts/facts.md", "$89", "$99")
    assert "the site's facts changed (1)" in page("/build/plan")
    assert "1 pinned article gets a proposal" in page("/build/plan")
    assert f"Proposals wait for 1 article: {SLUG}." in site.pseo("build").output
    assert "1 article got a proposal" in page("/build")
    [edit] = offered()

    for price in ("$109", "$89"):
        site.write("prompts/facts.md", FACTS.replace("$89", price))
        assert offered() == [] and "for cold brew ratio" in page("/proposals")
        assert "changed again" in page("/proposals") and "is now “A tune-up costs $99" not in page()
    site.write("prompts/facts.md", FACTS.replace("$89", "$109"))
    refused = web.post("/api/proposals/accept", json={"edits": [f"{SLUG}/{edit['id']}"]}).json()
    assert "changed again" in refused["message"]
    assert "changed again" in site.pseo("accept", SLUG, status=1).output
    approved = text(site, SLUG)
    assert PRICE in approved

    site.write("prompts/facts.md", FACTS.replace("$89", "$99") + "We ship to Canada.\n")
    assert offered() == [edit]
    assert web.post("/api/proposals/accept", json={"edits": [f"{SLUG}/{edit['id']}"]}).json()["ok"]
    site.write("prompts/facts.md", FACTS.replace("$89", "$109"))
    shown = web.get(f"/articles/{SLUG}").text
    assert "data-approves" not in shown and "Publish to staging" not in shown
    assert "needs a build before it can be approved" in shown
    site.write(f"cache/{SLUG}/article-content.md", approved)  # article.json still says $99.
    assert "site settings" not in page() and "has voided" not in page("/")

    site.pseo("revise", "kettles", "--note", "Add: Our tune-up costs $109.")
    assert "Proposed changes" in page("/articles/kettles")
    site.write("prompts/facts.md", FACTS)
    shown = page("/articles/kettles")
    assert "Proposed changes" not in shown and "a fact that has changed since" in shown
    dispute = {"finding": 0, "reason": "No source gives the hours.", "formula": ""}
    site.openai.authors["repair"] = lambda prompt, salt: {"edits": [], "disputes": [dispute]}
    site.pseo("revise", "kettles", "--note", "Say when we open.")
    assert "No edit was made for the note on kettles" in page("/build")
    said = "No edit was made for this note Say when we open. No source gives the hours."
    assert said in page("/articles/kettles")
    add_sentence(site, "We open at dawn.", "kettles")
    assert "No edit was made" not in page("/articles/kettles")
