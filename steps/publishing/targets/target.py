"""What every kind of target offers."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol
from urllib.parse import unquote

from steps.base.errors import InputError, PseoError
from steps.base.remedies import Remedy
from steps.base.urls import page_name
from steps.content.document import Document
from steps.content.model import Article
from steps.engine.spending.leases import Leases
from steps.engine.store import Store
from steps.publishing.targets.site_copy import SiteCopy
from steps.settings.publish import STAGING, Environment
from steps.settings.site import Site
from steps.workspace.releases.post import Post
from steps.workspace.slugs import SAFE

OWN_IMAGES = "Put the file in the workspace's images/ folder and write images/NAME in the text"
Save = Callable[[], None]  # Makes the post's memo durable. Call it before a risky request.


class Refused(PseoError):
    """This article is left as it is. The others go on."""


SiteChange = Literal["edited", "taken down", "deleted"]


class ChangedOnSite(Refused):
    def __init__(self, change: SiteChange, where: str, slug: str, environment: str) -> None:
        compare = Remedy.COMPARE.format(slug=slug, environment=environment)
        advice = compare if change == "edited" else Remedy.FORCE_OVERWRITE
        super().__init__(f"It was {change} in {where} since pseo sent it. {advice}")
        self.change = change


class OnSite(NamedTuple):
    """A post as the site has it now."""

    gone: SiteChange | None
    copy: SiteCopy | None = None  # None if it was deleted.
    ours: SiteCopy | None = None  # As it was sent.
    edited: Sequence[str] = ()  # The parts that people have changed since.


class ExistingPost(NamedTuple):
    """A published post that could be adopted."""

    name: str  # Its file, or its slug on the site.
    slug: str
    url: str
    text: Article  # Metadata that it does not have is blank.
    published: str
    modified: str
    memo: dict[str, object]  # By which the target finds it again.
    language: str = ""
    keyword: str = ""
    note: str = ""


class Unreadable(NamedTuple):
    name: str
    reason: str


@dataclass(frozen=True)
class Destination:
    name: str
    settings: Environment
    site: Site
    root: Path
    store: Store
    leases: Leases

    @property
    def is_staging(self) -> bool:
        return self.name == STAGING

    def setting(self, key: str) -> str:
        return f"publish.{self.name}.{key}"

    @property
    def address(self) -> str:
        if not (url := self.settings.url or self.site.url):
            raise InputError(f"Set `{self.setting('url')}` in pseo.toml to the site's address.")
        return url


@dataclass(frozen=True)
class Release:
    """The bytes that were checked."""

    document: Document
    article: bytes
    cover: bytes
    is_new: bool  # False when the environment already has this edition.
    at: str  # When it goes, or went, public.
    modified: str  # When its words last changed.
    now: str
    force: bool


class Sent(NamedTuple):
    changed: bool
    notes: Sequence[str] = ()


class Finished(NamedTuple):
    notes: Sequence[str] = ()
    problems: Sequence[str] = ()  # The site is not as the release should have left it.


class Target(Protocol):
    """`put` and `withdraw` are safe to repeat after any failure."""

    site: str
    destination: Destination
    schedules: bool = False
    writes_files: bool = False
    redirects_in_pages: bool = False  # A page lists the old addresses that lead to it.
    image_advice: str = f"{OWN_IMAGES}, or give its full address on the web."

    def has_image(self, source: str, document: Document, post: Post) -> bool:
        """For an address with no host. One from the site's root is taken on trust, like a full
        one, unless it names a file on this computer."""
        path = unquote(source)
        places = (path, f"{self.destination.root}{path}")
        return path.startswith("/") and not any(map(os.path.isfile, places))

    def check_is_known(self) -> None:
        """Raises if the site has had releases of which this workspace knows nothing."""

    def put(self, release: Release, post: Post, save: Save) -> Sent:
        """Also sets the post's state, URL and date."""

    def withdraw(self, post: Post, save: Save, force: bool) -> None: ...

    def is_taken(self, slug: str) -> bool:
        """Whether something that pseo did not make has that name there."""
        return False

    def has_page(self, url: str) -> bool:
        """Whether the site is known to have that address, apart from pseo's articles."""
        return self.is_taken(name) if SAFE.fullmatch(name := page_name(url)) else False

    def redirect_advice(self, old: str, new: str, renamed: bool) -> list[str]:
        """What a person must still do so that the URL `old` leads to `new`."""
        return [f"Left to do: make your site redirect {old} to {new}."]

    def existing(self, slugs: Sequence[str], pattern: str) -> Iterable[ExistingPost | Unreadable]:
        """At least the posts with these slugs; given none, all. `pattern` is for a site that does
        not say what their addresses are."""
        raise InputError("Posts can be adopted only from a Markdown folder, WordPress or Ghost.")

    def look_at(self, post: Post) -> OnSite:
        """Also brings the post's state, URL and date up to date."""
        raise InputError(
            f"`{self.destination.name}` cannot be compared, as pseo cannot read an article back "
            "from it."
        )

    def doubtful(self, posts: Sequence[Post]) -> list[Post]:
        """Those that may have gone, come back or moved. It must be cheap for a whole site."""
        return []

    def finish(self, posts: Sequence[Post], force: bool) -> Finished:
        """Bring what lists the posts up to date."""
        return Finished()
