"""The URL that a page claims as its own. Themes and plug-ins often get it wrong, so it is checked."""

from urllib.parse import SplitResult, parse_qsl, urlsplit

from caes_spiders.page.document import Page
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.paging import PAGE_NUMBER, place_in_series, without_numbers
from caes_spiders.text.urls import site_of

HOME_PATH = markup_pattern("markup_words", "home_path")
UNFILLED = markup_pattern("markup_words", "unfilled_url")
NAMES_PAGE = markup_pattern("markup_words", "page_parameter")


def find_canonical_url(page: Page) -> str | None:
    """Return the URL that the page claims, unless that is evidently another page's."""
    claimed = claimed_url(page)
    if claimed is None or UNFILLED.search(claimed):
        return None
    claim = urlsplit(claimed)
    if (url := page.absolute(page.url)) is None:
        return None if is_home(claim) else claimed
    if url == claimed == page.url:
        return claimed
    own = urlsplit(url)
    is_other_page = (
        site_of(claimed) != page.site
        or (is_home(claim) and not is_home(own))
        or is_elsewhere_in_series(own, claim)
        or drops_page_name(own, claim)
        or is_section_above(page, own, claimed)
    )
    return None if is_other_page else claimed


def claimed_url(page: Page) -> str | None:
    """Return the canonical link's URL or, with none, Open Graph's. Links that disagree claim nothing."""
    tags = (link for link in page.declared.heads["link"] if "canonical" in link.get("rel").lower().split())
    links = {page.absolute(link.get("href")) for link in tags} - {None}
    if len(links) > 1:
        return None
    url = links.pop() if links else page.absolute(page.declared.meta.get("og:url"))
    return url if url is None or is_route(urlsplit(url)) else url.partition("#")[0]


def is_route(url: SplitResult) -> bool:
    """Tell whether the fragment names a page, as it does in a site that scripts draw."""
    return url.fragment.startswith(("/", "!"))


def page_names(url: SplitResult) -> set[tuple[str, str]]:
    return {(name.lower(), value) for name, value in parse_qsl(url.query) if NAMES_PAGE.fullmatch(name)}


def is_home(url: SplitResult) -> bool:
    return bool(HOME_PATH.fullmatch(url.path)) and not page_names(url) and not is_route(url)


def is_elsewhere_in_series(own: SplitResult, claim: SplitResult) -> bool:
    """Tell whether a page claims to be another page of a series, as page 2 of a list may claim page 1."""
    here, there = (f"{url.path}?{url.query}" for url in (own, claim))
    if here == there or place_in_series(here) == place_in_series(there):
        return False
    # A bare "p" may as well number a product or a post, so it counts only where the paths agree.
    is_worded = any(number["word"] for number in PAGE_NUMBER.finditer(here))
    return is_worded or without_numbers(own.path) == without_numbers(claim.path)


def drops_page_name(own: SplitResult, claim: SplitResult) -> bool:
    if own.path.rstrip("/") != claim.path.rstrip("/"):
        return False
    return bool(page_names(own) - page_names(claim) - {("p", "1")}) or (is_route(own) and not is_route(claim))


def is_section_above(page: Page, own: SplitResult, claimed: str) -> bool:
    """Tell whether the claim is a folder above the page, which the page links to under another name."""
    folder = urlsplit(claimed).path.rstrip("/")
    if not folder or not own.path.rstrip("/").startswith(f"{folder}/"):
        return False
    titles = [page.text_of(node).lower() for node in page.nodes("h1")] or [page.declared.title.lower()]
    names = [
        page.text_of(node).lower() for node, href in page.measures.links if href.rstrip("/").endswith(folder)
    ]
    return bool(names) and not any(title.startswith(name) for title in titles for name in names)
