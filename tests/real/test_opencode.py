"""The shipped example, with the real OpenCode and a stand-in for its model."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from filelock import FileLock

from tests.real.running import INSTALLS
from tests.stages.agents.scripts import CACHE, Agents, draft_text
from tests.standin import author
from tests.standin.openai import tokens
from tests.standin.responses import Responses

pytestmark = pytest.mark.real

VERSION = "1.19.5"
EXAMPLE = Path(__file__).parents[2] / "examples" / "opencode"
BRIEF = (
    "# Brief\n\n## Subtopics\n\n- Jars\n\n## Evidence\n\n### [S1] Steeping\n- Steep for 16 hours.\n"
)


@pytest.fixture(scope="session")
def opencode():
    folder = INSTALLS / f"opencode-{VERSION}"
    with FileLock(INSTALLS / "opencode.lock"):
        if not (folder / "node_modules/.bin/opencode").exists():
            quiet = ["--no-audit", "--no-fund", "--no-package-lock"]
            install = ["npm", "install", "--prefix", folder, *quiet, f"opencode-ai@{VERSION}"]
            subprocess.run(install, check=True)
    return folder / "node_modules/.bin"


@pytest.fixture
def use_example(site, opencode):
    site.env["PATH"] = f"{opencode}{os.pathsep}{site.env['PATH']}"
    shutil.copytree(EXAMPLE, site.root / "agents/opencode")
    config = json.loads(site.read("agents/opencode/opencode.json"))
    config["provider"]["openai"]["options"] = {"baseURL": f"{site.standin.url}/v1"}
    site.write("agents/opencode/opencode.json", json.dumps(config))
    tables = tomllib.loads(site.read("agents/opencode/pseo.toml"))["stages"]

    def use(plan, *stages):
        Responses(site.standin, plan)
        site.configure(stages={stage: tables[stage] for stage in stages})

    return use


def add_file(name, text):
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    return "apply_patch", {
        "patchText": f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch"
    }


def diligent(task):
    if task.startswith("Write the brief"):
        read = ("read", {"filePath": "competitor-pages/S1.md"})
        return [read, add_file("competitor-page-analysis.md", BRIEF)]
    return [add_file("article-draft.md", draft_text(author.draft(task)))]


def test_it_writes_the_brief_and_the_draft(site, use_example):
    use_example(diligent, "analysis", "write")
    assert site.bought() == ["agent"] * 5 + ["review"]
    requests = [request for request in site.standin.requests if request.kind == "agent"]
    assert {tool["name"] for r in requests for tool in r.json()["tools"]} == {"read", "apply_patch"}
    assert b"125 grams" in requests[1].body
    assert "- Jars" in site.read(f"{CACHE}/competitor-page-analysis.md")
    assert site.article()["review"]["decision"] == "pass"
    runs = Agents(site).runs()
    assert all(run["request_id"].startswith("ses_") for run in runs)
    assert sum(run["micro_usd"] for run in runs) == sum(r.billed_micro_usd for r in requests)


def test_tokens_for_one_draft_beside_the_single_call(site, use_example):
    site.doit("run", "write")
    (single,) = site.standin.requests
    alone = tokens(single.prompt + json.dumps(single.json()["response_format"]))
    use_example(diligent, "write")
    assert site.bought("doit", "run", "write") == ["agent", "agent"]
    sent = [request.tokens for request in site.standin.requests]
    print(f"\nsingle call: {alone} tokens sent, {single.billed_micro_usd} micro-USD")
    print(f"OpenCode: {sent} tokens sent, {site.standin.billed_micro_usd} micro-USD")
    assert Agents(site).runs()[0]["input_tokens"] == sum(sent) > alone


def test_saying_done_after_writing_elsewhere_fails(site, use_example):
    site.doit("run", "analysis")
    target = site.root / CACHE / "article-draft.md"
    use_example(lambda task: [add_file(target, "# Mine")], "write")
    site.configure(stages={"write": {"sandbox": "off"}})  # So OpenCode's own refusal is tested.
    before = Agents(site).files()
    assert "article-draft.md was not written" in site.pseo("build", status=1).output
    assert Agents(site).files() == before


def test_it_is_stopped_at_max_usd(site, use_example):
    use_example(lambda task: [("read", {"filePath": "task.md"})] * 10, "write")
    site.configure(stages={"write": {"max_usd": 0.001}})
    assert "past max_usd" in site.pseo("build", status=1).output
    assert site.standin.count("agent") <= 6
