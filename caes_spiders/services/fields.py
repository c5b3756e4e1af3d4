"""Fields that are taught by example."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import Field

from caes_spiders import services
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError, NotStoredError, about
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import TaughtField
from caes_spiders.services.lessons import AboutPage, pages_left
from caes_spiders.services.saved.file_kinds import UNREADABLE, body_in, opened
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.lessons.field_status import FieldStatus, field_statuses
from caes_spiders.store.lessons.field_status import loss_notices as loss_notices
from caes_spiders.store.lessons.fields import add_example, read_examples, remove_examples
from caes_spiders.store.pages import is_at
from caes_spiders.teach import fields
from caes_spiders.teach.reanalysis import apply_lesson
from caes_spiders.text.urls import site_named

Analysed = TypeVar("Analysed", bound=Result)


class Example(AboutPage):
    name: Text = Field(description="Any name; or `price`, `name`, `stock` or another field of a product.")
    value: Text = Field(description="As the page shows it.")
    node: int | None = Field(None, ge=0, description="The `data-node` of the preview's element that has it.")

    def learned(self, caes: Workspace, page: Page | None = None) -> TaughtField:
        """Return what the example teaches, on its stored page or on the one given."""
        page = page or caes.read(fields.stored_page, self.stored_id(caes))
        with about("node"):
            if self.node is not None and self.node >= len(page.outline.tags):
                raise CaesError("The page has no such element. Reload it.")
        return caes.read(fields.example_on, page, self.name, self.value, self.node)


class Trial(NamedTuple):
    name: str
    site: str | None
    pages: list[fields.TriedPage]


def example_page(caes: Workspace, name: int | str, url: str | None) -> Page:
    """Return the operator's example: a file or a stored page. A URL that is not stored yet is fetched."""
    if isinstance(name, str) and not name.lower().startswith(("http://", "https://")):
        try:
            with opened(Path(name)) as file:
                return Page(body_in(file), url)
        except UNREADABLE as error:
            raise CaesError(f"{name} is no URL, stored page's number or readable file.") from error
    try:
        return caes.read(fields.stored_page, name)
    except NotStoredError:
        if isinstance(name, int):
            raise
    return caes.read(fields.stored_page, services.crawler.fetch_page(name, {}, store=True).url)


def without_foreign(caes: Workspace, result: Analysed, asked: Collection[str] = ()) -> Analysed:
    """Return a result without the empty fields that were taught only on other sites."""
    examples = caes.read(read_examples)
    foreign = {one.name for one in examples} - {
        one.name for one in examples if one.site in (None, result.site)
    }
    extras = {
        name: value
        for name, value in result.extras.items()
        if value is not None or name not in foreign - {*asked}
    }
    return replace(result, extras=extras)


def statuses(caes: Workspace) -> list[FieldStatus]:
    """The taught fields, with the pages on which each is no longer found."""
    return caes.read(field_statuses)


def try_(caes: Workspace, example: Example, *, page: Page | None = None) -> Trial:
    """Show what an example would get on the site's stored pages. Nothing is saved."""
    field = example.learned(caes, page)
    return Trial(field.name, field.site, caes.read(fields.try_example, caes.base, field))


def teach(caes: Workspace, example: Example, *, page: Page | None = None) -> int:
    """Teach a field. The site's latest 200 pages get it at once; `pages_left` counts those that follow."""
    field = example.learned(caes, page)
    caes.write(add_example, field)
    apply_lesson(caes.database, caes.base, fields.on_sites([field.site]), is_at(field.url))
    return pages_left(caes)


def remove(caes: Workspace, name: Text, site: Text | None = None, url: Text | None = None) -> int:
    """Take a field back, with its stored values: everywhere, on one `site`, or its example at one `url`."""
    sites = caes.write(remove_examples, name, site and site_named(site), url)
    apply_lesson(caes.database, caes.base, fields.on_sites(sites), forgotten=name)
    return pages_left(caes)
