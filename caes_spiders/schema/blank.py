"""Empty values of the schema's types, so that code names only the fields that it has."""

from functools import cache
from typing import Any, TypeVar, cast, get_origin, get_type_hints

Part = TypeVar("Part")


def blank(kind: type[Part]) -> Part:
    """Return a product, a record or another part of a result, with every field empty."""
    return cast(Part, {name: container() if container else None for name, container in containers(kind)})


@cache
def containers(kind: type) -> list[tuple[str, Any]]:
    """Return each required field with `list` or `dict` where it is one, and otherwise with None."""
    required = getattr(kind, "__required_keys__", ())
    origins = {name: get_origin(hint) for name, hint in get_type_hints(kind).items() if name in required}
    return [(name, origin if origin in (list, dict) else None) for name, origin in origins.items()]
