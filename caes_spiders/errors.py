"""The errors that a user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class CaesError(ValueError):
    """Bad input, configuration or stored data. The message names the cause and what to do."""

    field: str | None = None
    """The argument at fault, where there is one."""


class NotStoredError(CaesError):
    """The knowledge base has no such page or run."""


@contextmanager
def about(field: str) -> Iterator[None]:
    """Put the blame for any error inside on one argument."""
    try:
        yield
    except CaesError as error:
        error.field = error.field or field
        raise
