"""The ways in which a site says how to search it: SearchAction markup, OpenSearch, and a form."""

import re
from urllib.parse import quote, urlencode

from lxml import etree

from caes_spiders.data import phrase_pattern
from caes_spiders.engines.search import Call
from caes_spiders.page import Page
from caes_spiders.page.markup import as_list
from caes_spiders.page.tree import Element
from caes_spiders.page.urls import absolute_url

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
    links = (link for link in page.root.iter("link") if "opensearchdescription" in link.get("type", ""))
    return next((page.absolute(link.get("href")) for link in links), None)


def opensearch_call(address: str, description: bytes, query: str) -> Call | None:
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    root: Element | None = etree.fromstring(description.strip() or b"<none/>", parser)
    values = OPENSEARCH_DEFAULTS | {"{searchTerms}": quote(query, safe="")}
    for entry in () if root is None else root.iter("{*}Url"):
        template = entry.get("template", "")
        if entry.get("type") == "text/html" and "{searchTerms}" in template:
            url = absolute_url(address, PLACEHOLDER.sub(lambda name: values.get(name[0], ""), template))
            return Call(url) if url else None
    return None


def form_call(page: Page, query: str) -> Call | None:
    boxes = [
        (search_likeness(form, box), form, box)
        for form in page.root.iter("form")
        if form.find(".//input[@type='password']") is None
        for box in form.iter("input")
        if box.get("name") and box.get("type", "text").lower() in ("text", "search")
    ]
    likeness, form, box = max(boxes, key=lambda entry: entry[0], default=(0, page.root, page.root))
    if not likeness or not (action := page.absolute(form.get("action") or page.url)):
        return None
    hidden = (field for field in form.iter("input") if field.get("type", "").lower() == "hidden")
    fields = {field.get("name", ""): field.get("value", "") for field in hidden if field.get("name")}
    encoded = urlencode(fields | {box.get("name", ""): query})
    if form.get("method", "").lower() == "post":
        return Call(action, {"Content-Type": "application/x-www-form-urlencoded"}, encoded.encode())
    return Call(f"{re.split('[?#]', action)[0]}?{encoded}")


def search_likeness(form: Element, box: Element) -> int:
    """Return how many signs there are that a text box searches the site."""
    words = phrase_pattern("site_search", "search")
    signs = [words.search(" ".join(map(str, part.attrib.values())).lower()) for part in (form, box)]
    return sum(map(bool, signs)) + (box.get("name", "").lower() in QUERY_NAMES)
