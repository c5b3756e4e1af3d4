"""A result as an item of zyte-common-items, for programs that were written for those."""

from typing import TYPE_CHECKING

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result

if TYPE_CHECKING:
    from caes_spiders.export.zyte.conversions import Item


def to_zyte(result: Result) -> "Item":
    """Return a `Product`, a `ProductList`, a `ForumThread` or, for any other page, an `Article`."""
    try:
        from caes_spiders.export.zyte.conversions import as_item
    except ImportError as error:
        raise CaesError("to_zyte needs an extra: pip install 'caes[zyte]'") from error
    if not (url := result.url or result.canonical_url):
        raise CaesError("A Zyte item needs the page's address: pass url= to extract().")
    return as_item(result, url)
