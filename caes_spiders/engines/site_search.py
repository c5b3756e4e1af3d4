"""The ways in which a site says how to search it: SearchAction markup, OpenSearch, and a form."""

import re
from urllib.parse import quote, urlencode

from caes_spiders.data import phrase_pattern
from caes_spiders.engines.search import Call
from caes_spiders.page import Element, Page
from caes_spiders.page.markup import as_list
from caes_spiders.page.urls import absolute_url
from caes_spiders.page.xml import xml_elements

PLACEHOLDER = re.compile(r"\{[^{}]*\}|%7B\w+%7D", re.IGNORECASE)
QUERY_NAMES = ("q", "s", "k", "query", "keyword", "keywords", "term", "text")
OPENSEARCH_DEFAULTS = {"{startPage}": "1", "{startIndex}": "1", "{inputEncoding}": "UTF-8"}


def action_call(page: Page, query: str) -> Call | None:
    for action in page.markup.of_type("SearchAction"):
        for target in as_list(action.get("target")):
            template = target.get("urlTemplate") if isinstance(target, dict) else target
            if not isinstance(template, str) or not PLACEHOLDER.search(template):
                continue
            if url := page.absolute(PLACEHOLDER.sub(quote(query, safe=""), template)):
                return Call(url)
    return None


def opensearch_address(page: Page) -> str | None:
    links = (link for link in page.select("link") if "opensearchdescription" in link.get("type", ""))
    return next((page.absolute(link.get("href")) for link in links), None)


def opensearch_call(address: str, description: bytes, query: str) -> Call | None:
    values = OPENSEARCH_DEFAULTS | {"{searchTerms}": quote(query, safe="")}
    for entry, _ in xml_elements(description, "Url"):
        template = entry.get("template", "")
        if entry.get("type") == "text/html" and "{searchTerms}" in template:
            url = absolute_url(address, PLACEHOLDER.sub(lambda name: values.get(name[0], ""), template))
            return Call(url) if url else None
    return None


def form_call(page: Page, query: str) -> Call | None:
    boxes = [
        (search_likeness(form, box), form, box)
        for form in page.select("form")
        if not form.select("input[type=password]")
        for box in form.select("input")
        if box.get("name") and box.get("type", "text").lower() in ("text", "search")
    ]
    likeness, form, box = max(
        boxes, key=lambda entry: entry[0], default=(0, page.element(0), page.element(0))
    )
    if not likeness or not (action := page.absolute(form.get("action") or page.url)):
        return None
    hidden = (field for field in form.select("input") if field.get("type", "").lower() == "hidden")
    fields = {field.get("name", ""): field.get("value", "") for field in hidden if field.get("name")}
    encoded = urlencode(fields | {box.get("name", ""): query})
    if form.get("method", "").lower() == "post":
        return Call(action, {"Content-Type": "application/x-www-form-urlencoded"}, encoded.encode())
    return Call(f"{re.split('[?#]', action)[0]}?{encoded}")


def search_likeness(form: Element, box: Element) -> int:
    """Return how many signs there are that a text box searches the site."""
    words = phrase_pattern("site_search", "search")
    signs = [words.search(" ".join(part.attributes.values()).lower()) for part in (form, box)]
    return sum(map(bool, signs)) + (box.get("name", "").lower() in QUERY_NAMES)
