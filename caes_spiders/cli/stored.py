"""The knowledge base, as commands open it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from sqlalchemy import Connection

PageName = Annotated[str, typer.Argument(metavar="PAGE", help="A stored page's address or number.")]
MAX_NUMBER = 2**31 - 1
Date = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S"], metavar="DATE", help="In UTC.")
]


@contextmanager
def reading() -> Iterator["Connection"]:
    from caes_spiders.store.database import Database

    with closing(Database()) as database, database.read() as connection:
        yield connection


@contextmanager
def writing() -> Iterator["Connection"]:
    from caes_spiders.store.database import Database

    with closing(Database()) as database, database.write() as connection:
        yield connection


def page_named(name: str) -> int | str:
    return int(name) if name.isdecimal() and int(name) <= MAX_NUMBER else name
