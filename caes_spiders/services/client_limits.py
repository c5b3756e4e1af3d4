"""What a server's clients may ask for."""

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.inputs import Options, mark_of

MAX_COUNT = 10_000


def check_limits(options: Options) -> None:
    """Refuse what a server's client may not ask for."""
    for name, value in options.given().items():
        with about(name):
            if mark_of(options.declared()[name], "local"):
                raise CaesError(f"`{name}` is only for the command line.")
            count = len(value) if isinstance(value, list) else value
            if name in ("urls", "max_results", "max_pages") and isinstance(count, int) and count > MAX_COUNT:
                raise CaesError(f"`{name}` can be {MAX_COUNT:,} or less, not {count:,}.")
