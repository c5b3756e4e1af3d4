"""Fields that are taught by example."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.taught import TaughtField
from caes_spiders.store.lessons.field_status import FieldStatus, field_statuses
from caes_spiders.teach.fields import (
    TriedPage,
    example_on,
    remove_field,
    save_example,
    stored_page,
    try_example,
)
from caes_spiders.web.api.lessons import AboutPage, Applied
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Configured, Reader, Stored

router = APIRouter()


class Example(AboutPage):
    name: Text = Field(description="Any name; or `price`, `name`, `stock` or another field of a product.")
    value: Text = Field(description="As the page shows it.")
    node: int | None = Field(None, ge=0, description="The `data-node` of the preview's element that has it.")


class Fields(BaseModel):
    fields: list[FieldStatus]


class Trial(BaseModel):
    name: str
    site: str | None
    pages: list[TriedPage]


@router.get("/fields")
def list_fields(connection: Reader) -> Fields:
    """List the taught fields, with the pages on which each is no longer found."""
    return Fields(fields=field_statuses(connection))


@router.post("/fields/try")
def try_field(body: Example, connection: Reader, base: Configured) -> Trial:
    """Show what an example would get on the site's stored pages. Nothing is saved."""
    example = learned_from(body, connection)
    return Trial(name=example.name, site=example.site, pages=try_example(connection, base, example))


@router.post("/fields")
def teach_field(body: Example, database: Stored, connection: Reader, base: Configured) -> Applied:
    """Teach a field by an example on a stored page, and apply it to the site's stored pages."""
    return Applied(pages_left=save_example(database, base, learned_from(body, connection)))


@router.delete("/fields")
def take_back(
    name: Text, database: Stored, base: Configured, site: Text | None = None, url: Text | None = None
) -> Applied:
    """Take a field back: everywhere, on one site, or only its example at one address."""
    return Applied(pages_left=remove_field(database, base, name, site, url))


def learned_from(body: Example, connection: Reader) -> TaughtField:
    named = body.page()
    with about("page_id" if body.page_id else "url"):
        page = stored_page(connection, named)
    with about("node"):
        if body.node is not None and body.node >= len(page.outline.tags):
            raise CaesError("The page has no such element. Reload it.")
    return example_on(connection, page, body.name, body.value, body.node)
