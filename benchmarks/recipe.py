"""The reference recipe, made from pseo's own clients, prompts and rules.

Six cleaned pages, each cut at 12,000 characters, go into one write call. Every version gets the
rules and a review, with no evidence. A repair rewrites the whole article. The cover comes last.
"""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from steps.content.brief import Brief
from steps.content.check_report import describe
from steps.content.evidence.citing import take_ids
from steps.content.extraction import extract
from steps.content.markdown.article_files import draft_file
from steps.content.model import Article, Source
from steps.content.rules import check
from steps.services.fetch import shared_fetcher
from steps.services.images import Painter
from steps.stages.quality_check.review import Reviewer
from steps.stages.research import chain_of, query_of
from steps.stages.structured_output import ModelCaller, text_model
from steps.stages.write import whole
from steps.stages.writing_context import WritingContext
from steps.workspace.row_prompts import fence

PAGES, CHARACTERS, REPAIRS = 6, 12_000, 2


class Rewrite(whole.Draft):
    pass


def buy(call):
    return call.parse(call.send().body)


def build(workspace, row):
    asker = ModelCaller(text_model(workspace, "write"), SimpleNamespace(buy=buy), "write")
    hits = chain_of(workspace).search(query_of(workspace, row), buy).hits[:PAGES]
    fetcher = shared_fetcher(workspace.settings.fetch)
    with ThreadPoolExecutor(PAGES) as pool:
        pages = list(pool.map(lambda hit: extract(fetcher.get(hit.url).text), hits))
    sources = [Source(f"S{n}", p.title, "", p.markdown[:CHARACTERS]) for n, p in enumerate(pages)]
    writing = WritingContext.of(workspace, row).with_research(sources, Brief(), "2027-01-01")
    article = whole.draft(writing, "\n\n".join(source.text for source in sources), asker)
    for repairs in range(REPAIRS + 1):
        article = writing.cleaned(take_ids(article, {}, writing.context.language)[0])
        reviewed = Reviewer(asker).review(writing.without_research(), article, 1)
        findings = [f for f in check(article, writing.context) + reviewed.findings if f.serious]
        if not findings:
            break
        assert repairs < REPAIRS, findings
        # In fairness, the pages are not sent again.
        material = "\n".join(["Mend:", *map(describe, findings), draft_file(article)])
        prompt = writing.prompt("write.md", brief=fence(material), words=writing.target_words)
        new = asker.ask(Rewrite, prompt, 8000)
        article = Article(new.title, new.meta_title, new.meta_description, new.article_content)
    prompt = writing.prompter.render("cover.md", key_terms=())
    buy(Painter(workspace.settings.image).call(prompt))
