"""A bank edit or a prompt edit visits few articles, and gives what visiting all of them would."""

from contextlib import closing

from steps.build import planning
from steps.build.freshness import Freshness
from steps.workspace import Workspace

BANK = "linkbank/pages.csv"


def doubtful(site):
    with closing((workspace := Workspace(site.root)).store):
        return [row.slug for row in Freshness(workspace).doubtful(workspace.rows)]


def planned(site, monkeypatch):
    """The plans by slug, and how many were worked out. They must be those of each one alone."""
    with closing((workspace := Workspace(site.root)).store), monkeypatch.context() as patch:
        cache, plan_row, calls = planning.open_cache(workspace), planning.plan_row, []
        rows = Freshness(workspace).doubtful(workspace.rows)
        alone = [planning.Pricing(cache).exact(plan_row(workspace, cache, row)) for row in rows]
        patch.setattr(planning, "plan_row", lambda *given: calls.append(1) or plan_row(*given))
        patch.setattr(planning, "DRY_RUN_ARTICLES", 0)
        plans = planning.priced_preview(workspace, workspace.rows)
    expected = [planning.plan_data(plan) for plan in alone if plan.steps or plan.skipped]
    assert list(map(planning.plan_data, plans)) == expected
    return {plan.slug: plan for plan in plans}, len(calls)


def test_a_change_costs_only_the_articles_that_it_reaches(site, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", site.env["OPENAI_API_KEY"])
    rows = [{"keyword": f"topic {name}", "slug": name, "city": name} for name in "abcde"]
    site.keywords(*rows[:3], rows[3] | {"sources": f"sources/notes.md|{BANK}"}, rows[4])
    site.write(BANK, first := "url,title\n/tea,Oolong tea\n")
    site.write("cache/a/article-content.md", "# Mine\n\n## Gear\n\nRinse the muslin cloth.\n")
    site.doit()

    before = site.read("cache/b/result-internal_linked.json")
    site.write("linkbank/more.csv", more := "url,title\n/cloth,Muslin cloths\n")
    assert doubtful(site) == ["a"]
    assert site.bought() == [] and site.article("a")["internal_links"][0]["url"] == "/cloth"
    assert site.read("cache/b/result-internal_linked.json") == before
    (site.root / "cache/b/article.json").touch()  # Without its stamp it is still up to date.
    assert planned(site, monkeypatch) == ({}, 1)
    site.append(BANK, "/jars,Mason jars\n")
    assert doubtful(site) == ["b", "d"]  # For the last, the file is also a source.
    site.write(BANK, first)
    (site.root / "linkbank/more.csv").unlink()
    assert [step.action for step in planned(site, monkeypatch)[0]["a"].steps] == ["restore"] * 2
    site.write("linkbank/more.csv", "url,title,anchors\n/faq,Questions,paper|water|taste\n")
    plans, worked_out = planned(site, monkeypatch)
    assert worked_out < len(plans) == 5
    site.write("linkbank/more.csv", more)

    write, voice = site.read("prompts/write.md"), site.read("prompts/voice.md")
    site.write("prompts/voice.md", voice + "{% if row.city == 'c' %}Be brief.{% endif %}")
    assert planned(site, monkeypatch)[0].keys() == {"c"}
    site.write("prompts/voice.md", voice)
    site.write("prompts/write.md", "Write for baristas.\n" + write)
    site.pseo("try", "c")
    plans, worked_out = planned(site, monkeypatch)
    assert worked_out == 4 and plans["e"].steps == plans["b"].steps
    assert plans["a"].skipped and plans["b"].rewrite_reasons
    assert plans["c"].steps and not plans["c"].estimate.high_micro_usd
    site.write("prompts/write.md", write)
    assert planned(site, monkeypatch)[0] == {}
