"""The schema as stored JSON. Fields that it lacks are read as empty; a changed field needs a migration."""

from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from typing_extensions import is_typeddict

from caes_spiders.schema.blank import blank

Kind = TypeVar("Kind")


def to_stored(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values without those that reading fills in again."""
    return {name: value for name, value in values.items() if value is not None}


def from_stored(kind: type[Kind], stored: Mapping[str, Any]) -> Kind:
    """Return a result, an offer or another part of the schema, with all of today's fields."""
    return cast(Kind, completed(kind, stored))


def completed(hint: Any, value: Any) -> Any:
    if not isinstance(value, list | dict):
        return value
    if isinstance(hint, UnionType) or type(None) in get_args(hint):
        return completed(get_args(hint)[0], value)
    if get_origin(hint) is list:
        return [completed(get_args(hint)[0], member) for member in value]
    if not (hints := field_hints(hint)):
        return value
    known = {name: completed(hints[name], member) for name, member in dict(value).items() if name in hints}
    return blank(hint) | known if is_typeddict(hint) else hint(**known)


@cache
def field_hints(hint: Any) -> dict[str, Any]:
    return get_type_hints(hint) if isinstance(hint, type) else {}
