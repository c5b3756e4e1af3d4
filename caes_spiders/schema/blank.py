"""Empty values of the schema's types, so that code names only the fields that it has."""

from functools import cache
from typing import Any, TypeVar, cast, get_origin, get_type_hints

Part = TypeVar("Part")


def blank(kind: type[Part]) -> Part:
    """Return a product, a record or another part of a result, with every field empty."""
    fields = containers(cast(Any, kind))
    return cast(Part, {name: container() if container else None for name, container in fields})


@cache
def containers(kind: Any) -> list[tuple[str, Any]]:
    """Return each required field with `list` or `dict` where it is one, and otherwise with None."""
    origins = {name: get_origin(hint) for name, hint in get_type_hints(kind).items()}
    return [
        (name, origin if origin in (list, dict) else None)
        for name, origin in origins.items()
        if name in kind.__required_keys__
    ]
