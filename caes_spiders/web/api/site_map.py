"""Listing a site's addresses."""

import json
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from caes_spiders.schema.errors import about
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.spiders.arguments import as_text, choices_in, patterns_in
from caes_spiders.web.schemas import Body, Count, Names, Text, checked_address
from caes_spiders.web.state import Waiting

router = APIRouter()

# At two requests a second, these fit well within the time that a request is given.
USUAL_PAGES = 200


class MapRequest(Body):
    url: Text = Field(description="A page of the site, or a sitemap.")
    include: Names | None = None
    exclude: Names | None = None
    only: Names | None = None
    max_pages: Count = Field(USUAL_PAGES, description="The most pages to fetch for their links.")
    render: Literal["auto", "always", "never"] = "auto"


class SiteMap(BaseModel):
    urls: list[str]
    incomplete: list[str] = Field(description="Why addresses may be missing.")


@router.post("/map")
async def map_site(body: MapRequest, commands: Waiting) -> SiteMap:
    """List a site's addresses, from its sitemaps and its links. Nothing is stored."""
    flags: dict[str, object] = {"max-pages": body.max_pages, "render": body.render}
    for name, patterns in (("include", body.include), ("exclude", body.exclude)):
        with about(name):
            flags[name] = patterns_in(as_text(patterns))
    with about("only"):
        flags["only"] = choices_in(as_text(body.only), "only", PAGE_TYPES)
    with about("url"):
        answer = await commands.run("map", checked_address(body.url), flags)
    return SiteMap(urls=json.loads(answer.output), incomplete=answer.remarks)
