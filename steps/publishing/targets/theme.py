"""A static site's Jinja templates: ours, or the workspace's of the same name."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import jinja2
from selectolax.lexbor import LexborHTMLParser

from steps import __version__
from steps.base.compiled_templates import CompiledTemplates
from steps.base.errors import InputError
from steps.base.files import fingerprint, read_text
from steps.base.urls import fragment_of
from steps.content.document import Document
from steps.content.markdown.language import headings
from steps.content.structured_data import breadcrumbs, json_ld, json_ld_script
from steps.publishing.targets.paths import file_at
from steps.publishing.targets.static_pages import SiteLink, StaticPage
from steps.publishing.targets.target import Destination

BUILT_IN = Path(__file__).with_name("templates")
SUFFIXES = (".html", ".xml", ".css", ".txt", ".svg")
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ICON, NOT_FOUND = "icon.svg", "404.html"
OWN_ICON = re.compile(r"""rel=["']?(?:shortcut )?icon""")
ADDRESS = re.compile(r'(?:(?<=<a href=")|(?<=<img src="))[^"]*')
SECTION = re.compile(r'<h2 id="([^"]*)">(.*?)</h2>', re.S)
_COMPILED = CompiledTemplates()


def _legal(value: Any) -> Any:
    is_illegal = isinstance(value, str) and NOT_IN_XML.search(value)
    return type(value)(NOT_IN_XML.sub("", value)) if is_illegal else value


def addresses_in(html: str) -> list[str]:
    """Of its links and images."""
    return sorted(set(map(unescape, ADDRESS.findall(html))))


class Theme:
    def __init__(self, destination: Destination) -> None:
        site, settings = destination.site, destination.settings
        self._folder = settings.templates
        # Staging can do without an address, and is then opened straight from the disk.
        self._on_disk = destination.is_staging and not settings.url
        self.address = site.url if self._on_disk else destination.address
        sources = {
            path.relative_to(folder).as_posix(): read_text(path)
            for folder in (BUILT_IN, destination.root / settings.templates)
            for path in folder.rglob("[!.]*")
            if path.suffix in SUFFIXES
        }
        self._jinja = jinja2.Environment(
            loader=jinja2.DictLoader(sources),
            autoescape=lambda name: not str(name).endswith((".css", ".txt")),
            undefined=jinja2.StrictUndefined,
            finalize=_legal,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            bytecode_cache=_COMPILED,
        )
        self.site: dict[str, Any] = {
            "name": site.name or (self.address or "").partition("://")[2] or "Articles",
            "url": self.address,
            "language": site.language,
            "noindex": destination.is_staging,
            "style_version": fingerprint(sources["style.css"])[:8],
            "topics": [],
            "pages": [],
            "icon": "" if OWN_ICON.search(sources["head.html"]) else ICON,
        }
        self._sources = fingerprint([__version__, sources, self._on_disk])
        for name in sources:
            with self._explained(name):
                self._jinja.get_template(name)

    @property
    def digest(self) -> str:
        return fingerprint([self._sources, self.site])

    @contextmanager
    def _explained(self, name: str) -> Iterator[None]:
        try:
            yield
        except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
            line = f":{error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
            raise InputError(f"{self._folder}/{name}{line} cannot be used: {error}.") from None

    def absolute(self, path: str) -> str | None:
        return self.address and f"{self.address}/{quote(path)}"

    def _link(self, page_path: str, path: str) -> str:
        """Relative, so that the site works from any folder. A 404 page is shown at any depth."""
        root = "../" * page_path.count("/")
        if page_path == NOT_FOUND and not self._on_disk:
            root = urlsplit(self.address or "").path + "/"
        return root + quote(file_at(path) if self._on_disk else path) or "./"

    def render(self, page: StaticPage, **more: Any) -> bytes:
        link = partial(self._link, page.path)
        shared = {"site": self.site, "path": page.path, "link": link, "absolute": self.absolute}
        with self._explained(page.template):
            template = self._jinja.get_template(page.template)
            return template.render(shared | page.context | more).encode()

    def with_links(self, html: str, page: StaticPage, paths: Mapping[str, str]) -> str:
        """`paths` has, for some of the addresses in the HTML, a path on this site or a URL."""

        def changed(found: re.Match[str]) -> str:
            if (path := paths.get(address := unescape(found[0]))) is None:
                return found[0]
            fragment = fragment_of(address)
            return escape(path if "://" in path else self._link(page.path, path) + fragment)

        return ADDRESS.sub(changed, html) if paths else html

    def article(self, document: Document, page: StaticPage, paths: Mapping[str, str]) -> bytes:
        card = page.context["card"]
        images = {image.path: image.path for image in document.images}
        html = self.with_links(document.content_html, page, {**paths, **images})
        document = document.model_copy(update={"content_html": html})
        nodes = json_ld(
            document,
            site_name=self.site["name"],
            site_url=self.address,
            url=self.absolute(card.path),
            cover_url=self.absolute(card.cover),
            published=card.published,
            modified=card.modified,
        )
        if self.address:
            trail = [SiteLink(self.site["name"], ""), *page.context["trail"], card]
            nodes.append(breadcrumbs([(step.title, self.absolute(step.path)) for step in trail]))
        sections = [
            {"id": anchor, "title": LexborHTMLParser(title).text()}
            for anchor, title in SECTION.findall(document.content_html)
        ]
        return self.render(
            page,
            article=document,
            sections=sections,
            json_ld_html=json_ld_script(nodes),
            related_heading=headings(document.language).related,
        )
