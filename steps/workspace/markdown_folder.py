"""A site generator's folder of Markdown posts: what each post says of itself, and its address."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import unescape
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urljoin, urlsplit

from steps.base.errors import InputError
from steps.base.files import decode
from steps.base.messages import one_line, printable
from steps.base.urls import PARTS, host_of, is_language_code, page_key, page_name
from steps.content.markdown.article_files import split_front_matter, split_title
from steps.content.markdown.links import written_links
from steps.settings.site import Site

SUFFIXES = (".md", ".markdown", ".mdx")
MAX_BYTES = 2 * 2**20
NOT_CONTENT = frozenset(("node_modules", "_drafts", "_site", "_includes", "archetypes"))
TOML = re.compile(r"\A\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$\n?", re.S | re.M)
DAY = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:-|\b|T)")
FIELDS = ("slug", "folder", "language", "year", "month", "day")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class MarkdownPost:
    path: str  # From the folder, with forward slashes.
    fields: Mapping[str, str]  # The front matter, under names in lower case.
    title: str
    body: str

    def field(self, *names: str) -> str:
        return one_line(printable(next(filter(None, map(self.fields.get, names)), "")))

    @property
    def is_draft(self) -> bool:
        said = {name: self.field(name).partition("#")[0].strip().lower() for name in self.fields}
        return said.get("draft") in ("true", "yes") or said.get("published") in ("false", "no")

    @property
    def _place(self) -> tuple[list[str], str]:
        """The folders and name of the file, less any `index`, and the language in them."""
        *parts, name = PurePosixPath(self.path).with_suffix("").parts
        stem, _, code = name.rpartition(".")
        language = code if stem and is_language_code(code, surely=False) else ""
        name = stem if language else name
        if parts and is_language_code(parts[0]):
            language = parts.pop(0)
        return parts + [name] * (name not in ("index", "_index")), language

    @property
    def language(self) -> str:
        """Empty if it does not say."""
        return self.field("lang", "language", "locale") or self._place[1]

    @property
    def name(self) -> str:
        """Of its file or bundle. Other posts may link to it by this."""
        return "".join(self._place[0][-1:])

    def address_parts(self, site_language: str) -> dict[str, str]:
        parts, language = self._place
        named = DAY.match(self.name)
        dated = DAY.match(self.field("date", "pubdate")) or named
        year, month, day = (part.zfill(2) for part in dated.groups()) if dated else ("", "", "")
        is_usual = language.lower() in (site_language.lower(), site_language.partition("-")[0])
        return {
            "slug": self.field("slug") or (self.name[named.end() :] if named else self.name),
            "folder": "/".join(parts[:-1]),
            "language": "" if is_usual else language,
            "year": year,
            "month": month,
            "day": day,
        }

    def address(self, pattern: str, site_language: str) -> str:
        """From the site's root. One in the front matter wins."""
        own = self.field("permalink", "url")
        if own and not re.search(r"[{:]|^false$", own):
            path = own
        else:
            path = pattern.format(**self.address_parts(site_language)).replace(" ", "-")
        return quote(unquote(re.sub("/+", "/", f"/{path}")), safe="/+,@!:'")


def post_files(folder: Path) -> Iterator[Path]:
    """In the order of their paths."""
    with os.scandir(folder) as entries:
        shown = [e for e in entries if not e.name.startswith(".") and e.name not in NOT_CONTENT]
    for entry in sorted(shown, key=lambda entry: entry.name):
        if entry.is_dir(follow_symlinks=False):
            with suppress(PermissionError):
                yield from post_files(folder / entry.name)
        elif entry.name.lower().endswith(SUFFIXES) and entry.is_file():
            yield folder / entry.name


def read_post(folder: Path, path: Path) -> MarkdownPost:
    """Raises InputError, with the reason, for a file that cannot be read."""
    name = path.relative_to(folder).as_posix()
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES >> 20} MB.")
    text = decode(path.read_bytes(), name)
    fields, body = split_front_matter(text)
    if front := TOML.match(text):
        try:
            fields = {key.lower(): str(value) for key, value in tomllib.loads(front[1]).items()}
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"The front matter of {name} is not valid TOML: {error}.") from None
        body = text[front.end() :]
    title = fields.get("title") or split_title(body)[0]
    return MarkdownPost(name, fields, one_line(printable(unescape(title))), body)


def _checked(pattern: str) -> str:
    names, rest = PLACEHOLDER.findall(pattern), PLACEHOLDER.sub("", pattern)
    if "slug" not in names or {*names} - {*FIELDS} or {*rest} & {*"{}"} or pattern[0] != "/":
        known = ", ".join(f"{{{name}}}" for name in FIELDS[1:])
        raise InputError(f"The pattern must look like /blog/{{slug}}/, and may also use {known}.")
    return pattern


def address_pattern(
    folder: Path,
    posts: Sequence[MarkdownPost],
    site_url: str,
    language: str,
    given: str = "",
    configured: str = "",
) -> str:
    """What follows the site's address in that of a post. Posts have no pillar or cluster."""
    usable = "" if re.search("{pillar}|{cluster}", configured) else configured
    return _checked(
        given or usable or _linked_pattern(posts, site_url, language) or _usual_pattern(folder)
    )


def _linked_pattern(posts: Sequence[MarkdownPost], site_url: str, site_language: str) -> str:
    """The form of address by which most links between the posts go. Empty if there is none."""
    parts = [post.address_parts(site_language) for post in posts]
    by_slug = {each["slug"].lower(): each for each in parts if each["slug"]}
    votes: Counter[str] = Counter()
    for link in (link for post in posts for link in written_links(post.body)):
        host, path, _ = PARTS.findall(link.address)[0]
        own = not host or host_of(site_url) in ("", host_of(link.address))
        if (
            own
            and path.startswith("/")
            and (target := by_slug.get(page_name(link.address)))
            and "{" not in path
        ):
            votes[_as_pattern(unquote(_within(path, site_url)), target)] += 1
    # A link often lacks the last slash of an address, but seldom has one too many.
    for pattern in [pattern for pattern in votes if f"{pattern}/" in votes]:
        votes[f"{pattern}/"] += votes.pop(pattern)
    return max(votes, key=votes.__getitem__, default="")


def _within(path: str, site_url: str) -> str:
    """For a site in a folder of its host."""
    folder = urlsplit(site_url).path
    return path.removeprefix(folder) if path.startswith(f"{folder}/") else path


def _as_pattern(path: str, parts: Mapping[str, str]) -> str:
    start = path.lower().rfind(parts["slug"].lower())
    head, tail = path[:start], path[start + len(parts["slug"]) :]
    for name in ("language", "folder", "year", "month", "day"):
        if parts[name]:
            head = re.sub(
                rf"(?<=[/-]){re.escape(parts[name])}(?=[/-])", f"{{{name}}}", head, count=1
            )
    return f"{'/{language}' * ('{language}' not in head)}{head}{{slug}}{tail}"


def _usual_pattern(folder: Path) -> str:
    """What Jekyll makes of `_posts`, and what the others make of a path below `content`."""
    parts = folder.resolve().parts
    if parts[-1] == "_posts" or (folder / "_posts").is_dir():
        return "/{year}/{month}/{day}/{slug}.html"
    inside = parts[len(parts) - parts[::-1].index("content") :] if "content" in parts else ()
    return "/".join(["", "{language}", *inside, "{folder}", "{slug}", ""])


class PostAddresses:
    """Finds the post that a link means, be it by its address, its file or its name."""

    def __init__(self, posts: Sequence[MarkdownPost], pattern: str, site: Site) -> None:
        self.of = {post.path: post.address(pattern, site.language) for post in posts}
        self._site_url = site.url or ""
        self._host = host_of(self._site_url)
        self._by_key = {page_key(url).lower(): url for url in self.of.values()}
        self._by_name: dict[tuple[str, str], str] = {}
        for post in posts:
            self._by_name.setdefault((post.language, post.name.lower()), self.of[post.path])
            for old in re.findall(r"/[^\s\"',\]]+", post.field("aliases", "redirect_from")):
                self._by_key.setdefault(page_key(old).lower(), self.of[post.path])

    def target(self, post: MarkdownPost, address: str) -> str:
        """Empty for a link to anything but another post."""
        host, path, _ = PARTS.findall(address)[0]
        if not path or ":" in path or (host and self._host not in ("", host_of(address))):
            return ""
        path = _within(path, self._site_url)
        found = self._by_key.get(page_key(urljoin(self.of[post.path], path)).lower())
        if not (found or host) and (path.lower().endswith(SUFFIXES) or path[0] != "/"):
            file = path if path.lower().endswith(SUFFIXES) else f"{path.rstrip('/')}.md"
            name = MarkdownPost(unquote(file), {}, "", "").name.lower()
            found = self._by_name.get((post.language, name))
        return found if found and found != self.of[post.path] else ""


def linked_slug(address: str) -> str:
    """The likely slug of the post that a link within the site means, by its file or its address."""
    path = unquote(PARTS.findall(address)[0][1]).rstrip("/")
    if not path.strip("./"):
        return ""
    file = path if path.lower().endswith((*SUFFIXES, ".html")) else f"{path}.md"
    return MarkdownPost(file, {}, "", "").address_parts("")["slug"].lower()
