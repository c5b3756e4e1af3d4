"""CaES: keywords in, clean structured data out."""

from importlib import import_module
from typing import TYPE_CHECKING

from caes_spiders.profile import Profile
from caes_spiders.schema.result import Result

if TYPE_CHECKING:
    from caes_spiders.addon import Addon, page_item
    from caes_spiders.extractors.asked.learning import learn_fields
    from caes_spiders.library import extract, extract_site
    from caes_spiders.matching import match_offers
    from caes_spiders.zyte import to_zyte

__all__ = [
    "Addon",
    "Profile",
    "Result",
    "extract",
    "extract_site",
    "learn_fields",
    "match_offers",
    "page_item",
    "to_zyte",
]

HOMES = {
    "Addon": "addon",
    "extract": "library",
    "extract_site": "library",
    "learn_fields": "extractors.asked.learning",
    "match_offers": "matching",
    "page_item": "addon",
    "to_zyte": "zyte",
}


def __getattr__(name: str) -> object:
    # On first use only, so that `caes --help` does not wait for numpy and lxml.
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)
