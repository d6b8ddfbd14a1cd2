"""Choosing many rows at once."""

from typing import Annotated

from fastapi import APIRouter, Query

from steps.base.errors import InputError
from steps.web import ticks
from steps.web.api.common import Data, Search, Slugs
from steps.web.server_state import CurrentWorkspace

router = APIRouter(prefix="/ticks", tags=["Keywords"])


@router.get("")
def matching(search: Annotated[Search, Query()], workspace: CurrentWorkspace) -> Data:
    """The `state` of every row that matches, by slug, from all pages."""
    return {"rows": {row.slug: row.state for row in workspace.overview().find(**search.filters)}}


@router.post("")
def remember(body: Slugs, workspace: CurrentWorkspace) -> Data:
    """A `query` for an address, which names these rows however many they are."""
    known = {row.slug for row in workspace.rows}
    if not (slugs := [slug for slug in body.slugs if slug in known]):
        raise InputError("None of these rows is in keywords.csv any more.")
    return {"query": ticks.as_query(slugs)}
