"""From a seed topic to grouped ideas in keywords.csv."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel

from steps.base.errors import InputError, PseoError
from steps.base.files import fingerprint
from steps.base.messages import count, one_line, printable
from steps.base.money import Estimate
from steps.base.slow_work import working
from steps.build import planning
from steps.build.side_runs import explain_outside_build, replayed, side_purchases, side_run
from steps.content.text.generic import topic_terms
from steps.editorial import cluster
from steps.editorial.idea_search import IdeaSearch, as_keyword
from steps.engine.run import Run
from steps.engine.store.costs import Spending, last_entry, spent_since
from steps.engine.store.ledger import Payer
from steps.stages.research import chain_of, query_of
from steps.stages.structured_output import ModelCaller, text_model
from steps.workspace import Workspace
from steps.workspace.keywords import edit_keywords
from steps.workspace.row import Row
from steps.workspace.row_prompts import fence
from steps.workspace.store_id import require_store

PAYER = Payer("(ideas)", "ideas")  # In the ledger, where a slug would be.
USUAL, MOST = 40, 100
SHOWN_TO_MODEL = 300  # Of the site's keywords and titles, and of its groups.
LONGEST_NAME = 60


class Idea(BaseModel):
    keyword: str
    pillar: str
    cluster: str
    variants: list[str]


class IdeaList(BaseModel):
    ideas: list[Idea]


@dataclass(frozen=True)
class AddedIdeas:
    rows: list[Row]
    left_out: dict[str, str]  # A phrase, and why.
    spent: Spending

    @property
    def message(self) -> str:
        left = f" Left out {len(self.left_out):,} that the site covers or that repeat another."
        cost = f" {self.spent.statement}"
        return f"Added {count(len(self.rows), 'idea')}.{left * bool(self.left_out)}{cost}"


class IdeaOrder:
    """Making one buys nothing, and raises for whatever would stop the purchase."""

    @working("Pricing ideas")
    def __init__(self, workspace: Workspace, seed: str, limit: int = USUAL) -> None:
        require_store(workspace.root, workspace.store)
        self.workspace, self.limit, self.seed = workspace, limit, as_keyword(seed)
        if not self.seed:
            raise InputError("Give a topic of a few words as the seed, such as: cold brew coffee")
        self._adviser = cluster.PhraseAdviser(workspace)
        self._query = query_of(workspace, Row(self.seed, ""))
        self._chain = chain_of(workspace).ranking()
        self._chain.check([self._query])
        self._model = text_model(workspace, "write")
        self.uses_model = not self._model.is_builtin
        if not (self.uses_model or self._chain.providers):
            raise InputError(
                "Ideas come from a search provider such as serper, or from a model larger than the "
                "built-in one. Name either in pseo.toml, under [research] or [text]."
            )
        self._asked = limit + limit // 5  # Some will turn out to be covered.
        self._max_tokens = 4000 + 60 * self._asked
        search = self._search()
        searched = replayed(workspace, PAYER, lambda run: search.run(run.buy))
        self.searches = 0 if searched else search.most - len(search.results)
        self.price = Estimate() if searched else search.price_of_rest()
        if self.uses_model:
            self._model.check()
            if not searched or replayed(workspace, PAYER, partial(self._ask, search)) is None:
                self.price += self._model_price(search)

    @property
    def providers(self) -> list[str]:
        return list(self._chain.providers)

    @property
    def is_free(self) -> bool:
        return self.price == Estimate()

    @property
    def id(self) -> str:
        return fingerprint([self._query.key, self.limit, astuple(self.price)])[:16]

    def data(self) -> dict[str, Any]:
        return {"id": self.id, "searches": self.searches, "estimate": vars(self.price)}

    @working("Finding ideas")
    def buy(self) -> AddedIdeas:
        workspace, search = self.workspace, self._search()
        with side_purchases(workspace) as purchases:
            since, run = last_entry(workspace.store), side_run(workspace, purchases, PAYER)
            try:
                search.run(run.buy)
                for query, found in search.results.items():
                    cluster.keep_search(workspace, self._chain, query, found)
                ideas = self._ask(search, run) if self.uses_model else self._as_found(search)
            except PseoError as error:
                raise InputError(f"No idea was added. {explain_outside_build(error)}") from None
            rows, left_out = self._add(ideas, search, run)
            return AddedIdeas(rows, left_out, spent_since(workspace.store, since))

    def _search(self) -> IdeaSearch:
        return IdeaSearch(self._chain, self._query, self.limit)

    def _model_price(self, search: IdeaSearch) -> Estimate:
        sent = len(self._prompt(self._material(search)).encode()) // 4
        estimate, unseen = self._model.estimate, 30 * self.limit * bool(self.searches)
        return Estimate(
            estimate(sent, 15 * self.limit), estimate(2 * (sent + unseen), self._max_tokens)
        )

    def _uncovered(self, search: IdeaSearch) -> list[str]:
        advice = self._adviser.advise(search.found_by)
        return [each.keyword for each in advice if each.action == "write"]

    def _material(self, search: IdeaSearch) -> dict[str, list[str]]:
        workspace, phrases = self.workspace, [self._query.keyword, *search.found_by]
        language = self._query.language
        topic = {term for phrase in phrases for term in topic_terms(phrase, language)}
        known = [*(row.keyword for row in workspace.rows), *(p.title for p in workspace.bank)]
        known.sort(key=lambda text: -len(topic.intersection(topic_terms(text, language))))
        groups = (" > ".join(filter(None, pair)) for pair in cluster.known_groups(workspace))
        return {
            "phrases": self._uncovered(search),
            "covered": known[:SHOWN_TO_MODEL],
            "groups": list(groups)[:SHOWN_TO_MODEL],
        }

    def _prompt(self, material: dict[str, list[str]]) -> str:
        lists = {name: fence("\n".join(lines)) for name, lines in material.items()}
        prompter = self.workspace.prompter(Row(self._query.keyword, PAYER.slug))
        return prompter.render("ideas.md", number=self._asked, **lists)

    def _ask(self, search: IdeaSearch, run: Run) -> list[Idea]:
        # Kept from the first attempt, or the rows that it adds would make its reply useless.
        occasion = ["material for ideas", self._query.key, self.limit, self.providers]
        material = run.keep(occasion, lambda: json.dumps(self._material(search)).encode())
        caller = ModelCaller(self._model, run, "write")
        return caller.ask(IdeaList, self._prompt(json.loads(material)), self._max_tokens).ideas

    def _as_found(self, search: IdeaSearch) -> list[Idea]:
        """With no model to sort them, the search that gave a phrase names its cluster."""
        seed = self._query.keyword
        return [
            Idea(keyword=phrase, pillar=seed.capitalize(), cluster=by.capitalize(), variants=[])
            for phrase, by in ({seed: seed} | search.found_by).items()
        ]

    def _add(
        self, ideas: Sequence[Idea], search: IdeaSearch, run: Run
    ) -> tuple[list[Row], dict[str, str]]:
        workspace = self.workspace
        offered = {as_keyword(idea.keyword): idea for idea in ideas if as_keyword(idea.keyword)}
        with edit_keywords(workspace.root, workspace.store) as file:
            workspace.forget_rows()  # They may have changed while the model thought.
            self._adviser = cluster.PhraseAdviser(workspace)
            advice = self._adviser.advise(offered)
            new = [each.keyword for each in advice if each.action == "write"]
            # Kept too, so that a second run does not go on to add the spare ones.
            choice = ["chosen ideas", self.limit, list(offered)]
            chosen = json.loads(run.keep(choice, lambda: json.dumps(new[: self.limit]).encode()))
            names = {n.casefold(): n for pair in cluster.known_groups(workspace) for n in pair}
            unused = {*self._uncovered(search)} - {phrase.lower() for phrase in offered}
            rows = []
            for keyword in [keyword for keyword in chosen if keyword in new]:
                idea = offered[keyword]
                variants = dict.fromkeys(as_keyword(phrase).lower() for phrase in idea.variants)
                secondary = [v for v in variants if v in unused][: cluster.MAX_SECONDARY]
                unused -= {*secondary}
                groups = {
                    "pillar": _name(idea.pillar, names),
                    "cluster": _name(idea.cluster, names),
                }
                notes = self._origin(keyword.lower(), search)
                cells = {"state": "idea", "secondary_keywords": secondary, "notes": notes}
                rows.append(file.add(keyword, **groups, **cells))
        workspace.forget_rows()
        return rows, {each.keyword: each.reason for each in advice if each.action != "write"}

    def _origin(self, phrase: str, search: IdeaSearch) -> str:
        if phrase in search.found_by:
            return f"Found by searching for “{search.found_by[phrase]}”"
        if phrase == self._query.keyword:
            return "Your seed topic"
        return f"The model's suggestion for “{self.seed}”; no search showed it"


def _name(text: str, known: dict[str, str]) -> str:
    """A group keeps the spelling that it had first."""
    name = one_line(printable(text), LONGEST_NAME).strip()
    return known.setdefault(name.casefold(), name)


@working("Pricing ideas")
def prices_to_write(workspace: Workspace, rows: Iterable[Row]) -> list[tuple[Row, Estimate]]:
    """By pillar and cluster. A row that no prompt can take has no price."""
    cache, priced = planning.open_cache(workspace), []
    for row in sorted(rows, key=lambda row: (not row.pillar, row.pillar, row.cluster)):
        price = Estimate(known=False)
        with suppress(InputError):
            price = planning.plan_row(workspace, cache, row).estimate
        priced.append((row, price))
    return priced
