"""CaES: keywords in, clean structured data out."""

from typing import TYPE_CHECKING

from caes_spiders.profile import Profile
from caes_spiders.schema.result import Result

if TYPE_CHECKING:
    from caes_spiders.library import extract, extract_site

__all__ = ["Profile", "Result", "extract", "extract_site"]


def __getattr__(name: str) -> object:
    # On first use only, so that `caes --help` does not wait for numpy and lxml.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from caes_spiders import library

    return getattr(library, name)
