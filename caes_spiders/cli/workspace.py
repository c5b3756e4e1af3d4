"""The user's workspace, and the ways in which commands name what it stores."""

from datetime import datetime
from functools import cache
from typing import Annotated, Any

import typer

from caes_spiders import services
from caes_spiders.schema.inputs import MAX_ID

PageName = Annotated[str, typer.Argument(metavar="PAGE", help="A stored page's URL or number.")]
Date = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d", "%Y-%m-%dT%H:%M:%S"], metavar="DATE", help="In UTC.")
]


@cache
def caes() -> "services.workspace.Workspace":
    """Return the running command's workspace."""
    return services.workspace.Workspace()


def close_workspace() -> None:
    if caes.cache_info().currsize:
        caes().close()
    caes.cache_clear()


def page_named(name: str) -> int | str:
    return int(name) if name.isdecimal() and 0 < int(name) <= MAX_ID else name


def about_page(name: str) -> dict[str, Any]:
    """Return a page as the operations that teach take it."""
    return {"page_id" if isinstance(page := page_named(name), int) else "url": page}
