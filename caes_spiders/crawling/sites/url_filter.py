"""The URL patterns of `include` and `exclude`."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

import re2

from caes_spiders.schema.errors import CaesError

EXPRESSION_SIGNS = re.compile(r"[\\^$|(\[]|\.[*+]")
ORIGIN = re.compile(r"^\w+://[^/]*")


class UrlFilter:
    """Each is a part of a URL, in which `*` stands for anything, or else a regular expression."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self.expressions = [compiled(pattern) for pattern in patterns]

    def __bool__(self) -> bool:
        return bool(self.expressions)

    def match(self, url: str) -> bool:
        """Tell whether any pattern fits the URL or its path, as it is written or as it reads."""
        forms = {form for whole in (url, unquote(url)) for form in (whole, ORIGIN.sub("", whole))}
        return any(expression.search(form) for expression in self.expressions for form in forms)


def compiled(pattern: str) -> Any:
    expression = (
        pattern if EXPRESSION_SIGNS.search(pattern) else ".*".join(map(re2.escape, pattern.split("*")))
    )
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(expression, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        raise CaesError(f"The pattern {pattern[:80]!r} is no regular expression: {cause}.") from error
