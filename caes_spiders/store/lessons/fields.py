"""The examples by which the user has taught fields."""

from dataclasses import asdict
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select, true

from caes_spiders.schema.errors import NotStoredError
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.taught import TaughtField
from caes_spiders.schema.things import kinds
from caes_spiders.schema.user_schema import Wanted, read_schema
from caes_spiders.store import tables as t
from caes_spiders.store.lessons.ratings import ASKED_FIELDS
from caes_spiders.text.urls import page_key


@cache
def example_reader() -> TypeAdapter[TaughtField]:
    return TypeAdapter(TaughtField)


def read_examples(connection: Connection) -> list[TaughtField]:
    """Return the examples, the latest last."""
    examples = connection.scalars(select(t.field_examples.c.example).order_by(t.field_examples.c.id))
    return list(map(example_reader().validate_python, examples))


def is_same_page(url: str | None, other: str | None) -> bool:
    """A shop's links may give a page new tracking parameters on each visit."""
    return bool(url and other and page_key(url) == page_key(other))


def add_example(connection: Connection, example: TaughtField) -> None:
    """Save an example, in place of an earlier one of that field on that page."""
    row = plain_value({name: getattr(example, name) for name in ("name", "site", "url", "value")})
    alike = connection.execute(select(t.field_examples).filter_by(name=row["name"], site=row["site"]))
    replaced = [
        one.id
        for one in alike
        # Saved files may have no URL to tell them apart by.
        if (is_same_page(one.url, row["url"]) if one.url or row["url"] else one.value == row["value"])
    ]
    connection.execute(delete(t.field_examples).where(t.field_examples.c.id.in_(replaced)))
    connection.execute(insert(t.field_examples), row | {"example": plain_value(asdict(example))})


def remove_examples(
    connection: Connection, name: str, site: str | None = None, url: str | None = None
) -> set[str | None]:
    """Remove a field's examples: all, a site's, or one page's. Return the sites that they were of."""
    sites = {
        one.id: one.site
        for one in connection.execute(select(t.field_examples).filter_by(name=name))
        if site in (None, one.site) and (url is None or is_same_page(one.url, url))
    }
    if not sites:
        raise NotStoredError(
            f"You have taught no field {name!r}{f' on {url or site}' if url or site else ''}."
        )
    connection.execute(delete(t.field_examples).where(t.field_examples.c.id.in_(sites)))
    return set(sites.values())


def stored_field_names(connection: Connection, run_id: int | None = None) -> list[str | Wanted]:
    """Return the extra columns of a flat export: the stored pages' fields, schemas and kinds of thing."""
    of_run = t.data.c.page_id.in_(select(t.visits.c.page_id).filter_by(run_id=run_id)) if run_id else true()
    names = select(t.data.c.label).filter_by(extractor=ASKED_FIELDS).distinct().order_by(t.data.c.label)
    types = select(t.data.c.value).filter_by(extractor="thing", label="type").distinct()
    found = set(connection.scalars(types.where(of_run)))
    runs = connection.scalars(
        select(t.runs.c.arguments).where(t.runs.c.id == run_id if run_id else true())
    ).all()
    columns = [
        *(name for arguments in runs if run_id for name in arguments.get("field", [])),
        *connection.scalars(names.where(of_run)),
        *(read_schema(arguments["schema"]) for arguments in runs if "schema" in arguments),
        *(kind.wanted for name, kind in kinds().items() if name in found),
    ]
    return list(dict.fromkeys(columns))
