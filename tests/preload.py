"""Does once, in the process that commands are forked from, what each would do on starting.

Only what is the same in every workspace belongs here: no key, store, connection or thread.
"""

import gc
import pkgutil
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import doit.plugin
from PIL import Image
from pydantic import BaseModel

import steps
import tests.standin.failing_remote
import tests.standin.price_table  # noqa: F401
from steps.base.calls import Usage
from steps.base.sample import SAMPLE
from steps.content.cover.card import draw_card
from steps.content.markdown.cleanup import clean
from steps.content.model import Article, Source
from steps.content.rules import Context, check
from steps.content.scores import scores
from steps.publishing.targets.theme import Theme
from steps.services import http, prices
from steps.settings import Settings
from steps.settings.publish import Environment
from steps.settings.rules import rules_for
from steps.workspace.prompts import Prompts
from tests.standin import author

# Few commands need these, and every fork would pay for their libraries' memory.
SELDOM_USED = ("steps.web", "steps.cli.serve", ".bucket", ".documents.convert", ".gguf_conversion")
LIBRARIES = (
    "doit.__main__",
    "slugify",
    "dotenv",
    "filelock",
    "encodings.idna",
    "encodings.utf_8_sig",
)
TEXT = """Acme sold 125 grams for $12 on 3 May 2024, which is twice as much as twenty cups [S1].

## Tea

- Steep **tea** for 16 hours at 20 °C, as [the notes](https://example.com/notes) say.
"""


def _import_modules():
    for module in pkgutil.walk_packages(steps.__path__, "steps."):
        if not any(part in module.name for part in SELDOM_USED):
            import_module(module.name)
    for name in LIBRARIES:
        import_module(name)
    Image.init()


def _find_doit_plugins():
    """doit reads every installed package's metadata once for each kind."""
    doit.plugin.entry_points = cache(doit.plugin.entry_points)
    for kind in ("COMMAND", "LOADER", "BACKEND", "REPORTER"):
        doit.plugin.entry_points(group=f"doit.{kind}")


def _build_schemas(base):
    for shape in base.__subclasses__():
        if shape.__module__.startswith("steps."):
            shape.model_rebuild(raise_errors=False)
        _build_schemas(shape)


def _compile_templates(settings):
    prompts, folder = Prompts({}), SAMPLE / "prompts"
    for path in folder.rglob("*.md"):
        prompts.parse(name := path.relative_to(folder).as_posix())
        prompts._jinja.get_template(name)
    Theme(
        SimpleNamespace(
            site=settings.site,
            settings=Environment(kind="static"),
            root=Path(__file__).parent,
            is_staging=True,
        )
    )


def _fill_tables(settings):
    rules = rules_for(settings.rules, settings.formats, "")
    context = Context(
        "tea", "en", rules, [Source("S1", "Notes", "notes.md", TEXT)], site_name="Example"
    )
    draft = author.draft('They search for "cold brew ratio". Write about 1200 words.')
    for body in (TEXT, draft["article_content"]):
        article = clean(Article("Tea", "Tea", "All about tea.", body), language="en")
        check(article, context)
        scores(article, (), "en")
    for words in range(1, 30, 4):
        draw_card("The quick brown fox jumps over a lazy dog"[: words * 4], "Example", str(words))
    prices.seller("openai", "gpt-6.2-sol", "http://127.0.0.1/v1")
    prices.cost("openai", "gpt-6.2-sol", Usage(1, 1))
    http.tls_context()


re._MAXCACHE = 4096  # The imports alone fill the usual 512.
_import_modules()
_find_doit_plugins()
_build_schemas(BaseModel)
_compile_templates(Settings())
_fill_tables(Settings())
gc.freeze()  # Or the collector would touch, and so copy, every page in every child.
