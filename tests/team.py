"""Clones of one workspace that share a remote."""

import copy
import shutil

from tests.site import SLUG

SHORT = {"min_words": 300, "keyword_density": 0}
IGNORED_BY_GIT = shutil.ignore_patterns(".pseo", "cache", "site", "library.json")


def share(site, **remote):
    """Returns the folder that is the remote, unless `url` names another."""
    folder = site.root.parent / "remote"
    site.configure(rules=SHORT, remote={"url": str(folder)} | remote)
    return folder


def clone(site, name):
    """As git would make it: without the store, cache/ or the files' times."""
    other = copy.copy(site)
    other.root, other.env = site.root.parent / name, dict(site.env)
    shutil.copytree(site.root, other.root, ignore=IGNORED_BY_GIT, copy_function=shutil.copy)
    return other


def cut_off(site):
    """Until the function that it returns is called, this clone alone cannot reach the remote."""
    url = site.settings["remote"]["url"]
    site.configure(remote={"url": f"{site.root}/unmounted/remote"})
    return lambda: site.configure(remote={"url": url})


def text_of(site, slug=SLUG):
    return site.read(f"cache/{slug}/article-content.md")


def articles_of(site):
    return {path.parent.name: path.read_bytes() for path in site.root.glob("cache/*/article.json")}
