"""When two addresses are the same page."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

PARTS = re.compile(r"(?:(?:[a-zA-Z]+:)?//([^/?#]*))?([^?#]*)\??([^#]*)")  # Host, path, query.
TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid|srsltid")
INDEX_FILE = re.compile(r"/index\.(?:html?|php)$")
EXTENSION = re.compile(r"\.(?:html?|php|aspx?)$")
LANGUAGE_CODE = re.compile(r"(?!js|ts|py)([a-z]{2})(?:[-_](?:han[st]|[a-z]{2}))?")
LANGUAGES = frozenset(
    "da de el en es fa fi fr he hu ja ko nb nl pl pt ro ru sv th tr vi zh".split()
)


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.").rstrip(".")
    except ValueError:
        return ""


def fragment_of(url: str) -> str:
    """With its #, or empty."""
    return "".join(url.partition("#")[1:])


def absolute(url: str, site_url: str) -> str:
    return urljoin(site_url, "/") + url[1:] if site_url and url.startswith("/") else url


@lru_cache(maxsize=20_000)
def page_key(url: str, site_url: str = "") -> str:
    """Equal for addresses that differ only in scheme, www, escapes, fragment, tracking, a last
    slash or index.html. Given the site's address, a relative one equals its absolute form."""
    host, path, query = PARTS.findall(absolute(url, site_url))[0]
    key = host.lower().removeprefix("www.") + INDEX_FILE.sub("", unquote(path)).rstrip("/")
    pairs = parse_qsl(query, True) if query else ()
    kept = sorted(pair for pair in pairs if not TRACKING.fullmatch(pair[0]))
    return f"{key}?{urlencode(kept, errors='replace')}" if kept else key


def page_name(url: str) -> str:
    """The last part of an address, which is often the page's slug. A home page has none."""
    path = INDEX_FILE.sub("", PARTS.findall(url.lower())[0][1])
    return EXTENSION.sub("", unquote(path.rstrip("/").rpartition("/")[2]))


def is_language_code(text: str, surely: bool = True) -> bool:
    """As in /de/ or index.pt-br.md. A folder named `it` or `uk` may well be something else."""
    found = LANGUAGE_CODE.fullmatch(text.lower())
    return bool(found and (found[1] in LANGUAGES or not surely))
