"""The errors that a user can mend."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

# Also a password with a bare / or #, which makes its URL invalid and so puts it in a message.
LOGIN = re.compile(r"(?<=://)(?:[^\s/?#]*|[^\s/?#:]*:(?!\d+[/?#])[^\s:]*)@")


def hide_logins(text: str) -> str:
    """Return the text without the `user:password@` of any URL in it."""
    return LOGIN.sub("", text)


class CaesError(ValueError):
    """Bad input, configuration or stored data. The message names the cause and what to do."""

    field: str | None = None
    """The argument at fault, where there is one."""

    def __str__(self) -> str:
        return hide_logins(super().__str__())


class NotStoredError(CaesError):
    """The knowledge base has no such page or run."""


class BusyError(CaesError):
    """Another process, or another thread, is doing this already."""


class LimitError(CaesError):
    """A server has as much work as it takes."""


class UnavailableError(CaesError):
    """What runs a server's crawls cannot be reached, or refuses."""


class DroppedError(CaesError):
    """The one page that was asked for gave no result."""

    reason = ""

    @classmethod
    def of(cls, message: str, reason: str, detail: str = "") -> "DroppedError":
        error = cls(f"{message}: {reason}{f' ({detail})' if detail else ''}.")
        error.reason = reason
        return error


@contextmanager
def about(field: str | None) -> Iterator[None]:
    """Put the blame for any error inside on one argument."""
    try:
        yield
    except CaesError as error:
        error.field = error.field or field
        raise
