"""Where a list leads: to its records' pages, and to its next page."""

from collections.abc import Sequence

from caes_spiders.classify.choice import choose_extractors
from caes_spiders.crawling.frontier import Frontier
from caes_spiders.crawling.items import PageItem
from caes_spiders.crawling.sites.marks import list_mark
from caes_spiders.fields.records import find_records
from caes_spiders.schema.result import Record
from caes_spiders.text.urls import site_of


def records_of(item: PageItem) -> list[Record]:
    """Return the page's records, also where the user's choice of extractors left them out."""
    if "records" not in item.extractors and choose_extractors(
        ["records"], item.page_types, item.reading.profile
    ):
        return find_records(item.reading)
    return item.records


async def links_to_follow(
    item: PageItem, follow: Sequence[str], frontier: Frontier
) -> list[tuple[str, bool]]:
    """Return addresses on the page's own site, each with whether it is a list to follow in turn."""
    records = records_of(item)
    if not records or not await frontier.is_first(
        f"list {item.site} {list_mark(records, None)}", item.target.key
    ):
        return []
    links = [(record["url"], False) for record in records] if "records" in follow else []
    links += [(item.next_page, True)] if "next" in follow else []
    return [(url, is_list) for url, is_list in links if url and site_of(url) == item.site]
