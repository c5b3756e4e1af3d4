"""Values that every feed format and database accepts."""

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

# XML refuses control characters, PostgreSQL refuses NUL, and UTF-8 refuses lone surrogates.
UNSAFE_CHARACTERS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def plain_string(text: str) -> str:
    is_plain = text.isprintable() or text.replace("\n", "").replace("\t", "").isprintable()
    return text if is_plain else UNSAFE_CHARACTERS.sub("", text)


def plain_value(value: Any) -> Any:
    """Return the value as JSON's types, without characters that some output would refuse."""
    if isinstance(value, str):
        return plain_string(str(value))
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, (list, tuple)):
        return [plain_value(member) for member in value]
    if isinstance(value, Mapping):
        return {plain_string(str(key)): plain_value(member) for key, member in value.items()}
    return plain_value(str(value))


def typed_words(text: str) -> str:
    """Return a user's words with single spaces, and with their accents composed as pages have them."""
    return " ".join(unicodedata.normalize("NFC", plain_value(text)).split())
