"""CaES: keywords in, clean structured data out."""

from importlib import import_module
from typing import TYPE_CHECKING

from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result

if TYPE_CHECKING:
    from caes_spiders.export.zyte import to_zyte
    from caes_spiders.extraction.library import extract, extract_site
    from caes_spiders.fields.asked.from_examples import learn_fields
    from caes_spiders.offers.matching import match_offers
    from caes_spiders.pipelines.addon import Addon, page_item
    from caes_spiders.services.python_api import crawl

__all__ = [
    "Addon",
    "Profile",
    "Result",
    "crawl",
    "extract",
    "extract_site",
    "learn_fields",
    "match_offers",
    "page_item",
    "to_zyte",
]

HOMES = {
    "Addon": "pipelines.addon",
    "crawl": "services.python_api",
    "extract": "extraction.library",
    "extract_site": "extraction.library",
    "learn_fields": "fields.asked.from_examples",
    "match_offers": "offers.matching",
    "page_item": "pipelines.addon",
    "to_zyte": "export.zyte",
}


def __getattr__(name: str) -> object:
    # On first use only, so that `caes --help` does not wait for numpy and lxml.
    if name not in HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{HOMES[name]}"), name)
