"""Values in the types that a format with types wants: money as a decimal, and a time as a time."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any, get_args, get_origin

from caes_spiders.export.columns import member_type
from caes_spiders.export.sheets import as_text
from caes_spiders.schema.stored import field_hints

AMOUNT = re.compile(r"-?[0-9]{1,28}(?:\.[0-9]{1,10})?")


def typed(hint: Any, value: Any) -> Any:
    """Return a value as its type has it. One with no known type is text."""
    if value is None or (value == "" and hint in (Decimal, datetime)):
        return None
    if hint is Decimal:
        return Decimal(value) if AMOUNT.fullmatch(str(value)) else None
    if hint in (date, datetime):
        return hint.fromisoformat(value)
    if get_origin(hint) is list:
        value = value if isinstance(value, list) else [value]
        return [typed(member_type("", get_args(hint)[0]), member) for member in value]
    if get_origin(hint) is dict:
        return {key: typed(get_args(hint)[1], member) for key, member in value.items()}
    if isinstance(value, Mapping) and (hints := field_hints(hint)):
        return {name: typed(member_type(name, hints[name]), value.get(name)) for name in hints}
    if hint in (int, float, bool):
        return value if isinstance(value, int | float) else None
    return as_text(value)
