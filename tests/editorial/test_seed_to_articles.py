"""An empty workspace goes from one seed to ideas, outlines and articles, by each front end."""

import csv
import io
import re
from collections import Counter

from tests.editorial.test_cluster import rows
from tests.site import eventually
from tests.standin import planner
from tests.standin.search import Search
from tests.standin.server import RESET, Response

IDEAS = ("pseo", "ideas", "cold brew")


def emptied(site):
    """Its link bank covers the first idea that the model will give."""
    search = Search.serving(site, "serper")
    search.results = {f"cold brew {n} for camping": [f"{n} a", f"{n} b"] for n in planner.OWN}
    planner.serve(site)
    site.configure(build={"jobs": 2}, rules={"min_words": 600})  # Quicker.
    site.write("keywords.csv", "keyword\n")
    site.write("linkbank/site.csv", "url,title\n/p/1,The Ratio for Cold Brew | Example\n")
    return [f"cold-brew-{thing}-for-camping" for thing in planner.OWN[:5]]


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_by_commands(site):
    five = emptied(site)
    assert site.bought(*IDEAS, status=2) == [] and "40 ideas: $0.0" in site.last.output
    site.configure(budget={"run_usd": 0.02})
    assert site.bought(*IDEAS, "--yes", status=2) == ["serper"] * 11
    assert "budget.run_usd" in site.last.output and "doit" not in site.last.output
    site.configure(budget=None)
    assert site.bought(*IDEAS, "--yes") == ["idealist"]
    assert len(re.findall(r"^(?:Brewing|Gear) +\w+ +\S+ +\$.+ to \$", site.last.stdout, re.M)) == 40
    ideas = rows(site)
    assert len(ideas) == 40 and "cold brew ratio" not in ideas
    assert {(row["state"], row.get("volume")) for row in ideas.values()} == {("idea", None)}
    assert ideas["easy cold brew"]["notes"] == "Found by searching for “cold brew”"
    assert "no search showed it" in ideas["cold brew maker for camping"]["notes"]
    assert "no search gave" not in site.read("keywords.csv")
    assert site.bought(*IDEAS) == [] and rows(site) == ideas

    site.pseo("pick", *five)
    assert "write" not in site.bought("pseo", "build", five[0], "--until", "analysis")
    bought = Counter(site.bought("pseo", "outline", *five))
    assert bought == {"serper": 4, "/robots.txt": 1, "page": 8, "headinglist": 5}
    site.replace("keywords.csv", "Hot / cold", "Warm or cold")
    assert site.bought("pseo", "outline", *five) == [] and "outline already" in site.last.stdout
    site.replace("keywords.csv", f"{five[0]},Brewing,Basics", f"{five[0]},,")
    plan = site.pseo("plan").stdout
    assert re.search(r"^Brewing +\d articles +\$", plan, re.M)
    assert len(re.findall(r"^  cold-\S+ +write +\$\S+ to \$\S+ +not built yet$", plan, re.M)) == 5
    priced = table(site.pseo("plan", "--csv").stdout)
    assert f"to ${sum(float(row['high_usd']) for row in priced):.2f}." in plan

    assert Counter(site.bought("pseo", "build")) == {"write": 5, "review": 5}
    assert "## Warm or cold" in site.article(five[0])["content_markdown"]
    ledger = {row["article"]: row["settled_micro_usd"] for row in site.json("costs")["rows"]}
    spent = {r["slug"]: float(r["spent_usd"]) for r in table(site.pseo("status", "--csv").stdout)}
    assert spent == {slug: ledger[slug] / 1e6 for slug in five} and ledger["(ideas)"] > 11_000

    pillars = {row["pillar"]: row["cost_micro_usd"] for row in site.json("report")["pillars"]}
    assert (pillars["(ideas)"], pillars["(no pillar)"]) == (ledger["(ideas)"], ledger[five[0]])

    site.pseo("approve", five[0], "--yes")
    before = rows(site)["cold brew recipe for camping"]
    site.pseo("cluster", "--apply")
    assert rows(site)["cold brew recipe for camping"] == before and not before["pillar"]


def test_a_written_article_gains_no_group_and_no_outline(site):
    planner.serve(site)
    others = ["cold brew maker price", "glass cold brew maker", "moka pot size", "best teas", "yak"]
    site.write("linkbank/site.csv", "url,title,pillar,cluster\n/p,Stoves,=Gear,Moka pots\n")
    site.write("cache/cold-brew-ratio/article-content.md", "# Mine\n\nMy own text.\n")
    site.keywords("cold brew ratio", *others)
    site.pseo("cluster", "--apply")
    assert [(row["pillar"], row["cluster"]) for row in rows(site).values()] == [
        ("", ""),
        *[("Cold brew", "Cold brew maker")] * 2,
        ("'=Gear", "Moka pots"),
        *[("", "")] * 2,
    ]
    assert table(site.pseo("plan", "moka-pot-size", "--csv").stdout)[0]["pillar"] == "'=Gear"

    def meanwhile(request, answer):
        eventually(lambda: len(site.standin.requests) >= asked + 3)  # A 400 stops later calls.
        if b"yak" in request.body:
            site.write("keywords.csv", "keyword,outline\nyak,Mine\nbest teas,\ncold brew ratio,\n")
        return Response({"error": {}}, 400) if b"moka" in request.body else answer()

    site.standin.intercept, asked = meanwhile, len(site.standin.requests)
    slugs = ["cold-brew-ratio", "yak", "moka-pot-size", "best-teas"]
    result = site.json("outline", *slugs, status=1)
    assert [[*result[key]] for key in ("left_out", "failures")] == [slugs[:2], slugs[2:3]]
    mine, listed, written = rows(site).values()
    assert (mine["outline"], written["outline"], listed["format"]) == ("Mine", "", "listicle")
    assert listed["outline"].count("|") == 5 and "Introduction" not in listed["outline"]

    site.keywords("moka pot size")
    site.standin.intercept = lambda request, answer: RESET
    for command, status in ((("outline", "moka-pot-size"), 1), (("ideas", "tea", "--yes"), 2)):
        said = site.pseo(*command, status=status).output
        assert re.search(r"Cost: unknown, at most \$.* 3 calls, counting retries", said), said
