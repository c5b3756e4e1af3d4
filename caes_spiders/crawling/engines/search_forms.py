"""The ways in which a site says how to search it: SearchAction markup, OpenSearch, and a form."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from urllib.parse import quote, urlencode

from uritemplate import URITemplate
from w3lib.encoding import resolve_encoding

from caes_spiders.crawling.engines.asking import Call, Search
from caes_spiders.page import Element, Page
from caes_spiders.page.declared import as_list
from caes_spiders.page.xml import xml_elements
from caes_spiders.text.data import phrase_pattern, phrases
from caes_spiders.text.urls import absolute_url

ESCAPED_BRACES = re.compile(r"%7B(\w+)%7D", re.IGNORECASE)
OPENSEARCH_PARAMETER = re.compile(r"\{([^{}?]*)(\??)\}")
QUERY_NAMES = phrases("site_words", "query_parameters")
MAX_COUNT = 100


def action_call(page: Page, query: str) -> Call | None:
    for action in page.declared.of_type("SearchAction"):
        # As in "required name=term", or as an item with a `valueName`.
        named = re.findall(r"\w+", str(action.get("query-input", "")))
        for target in as_list(action.get("target")):
            template = target.get("urlTemplate") if isinstance(target, dict) else target
            if isinstance(template, str) and (url := page.absolute(expanded(template, named, query))):
                return Call(url)
    return None


def expanded(template: str, named: list[str], query: str) -> str | None:
    """Return a URI template (RFC 6570) with the query in the named variable, or else the likeliest."""
    with suppress(ValueError):
        parsed = URITemplate(ESCAPED_BRACES.sub(r"{\1}", template))
        if names := list(parsed.variable_names):
            return parsed.expand({max(names, key=lambda name: (name in named, name in QUERY_NAMES)): query})
    return None


def encoding_among(labels: Iterable[str]) -> str:
    """Return the encoding to send a query in: UTF-8 where that is taken, or else the first known one."""
    known = [label for label in map(str.strip, labels) if label and resolve_encoding(label)]
    is_unicode = not known or any(str(resolve_encoding(label)).startswith("utf") for label in known)
    return "UTF-8" if is_unicode else known[0]


def escaped(text: str, encoding: str) -> bytes:
    """Return text as browsers send it, with a character reference for each letter that the encoding lacks."""
    return text.encode(resolve_encoding(encoding) or "utf-8", "xmlcharrefreplace")


def opensearch_url(page: Page) -> str | None:
    links = (link for link in page.select("link") if "opensearchdescription" in link.get("type", ""))
    return next((page.absolute(link.get("href")) for link in links), None)


def opensearch_call(base: str, description: bytes, search: Search) -> Call | None:
    encoding = encoding_among(text for _, text in xml_elements(description, "InputEncoding"))
    for entry, _ in xml_elements(description, "Url"):
        values = {
            "searchTerms": quote(escaped(search.query, encoding), safe=""),
            "startPage": entry.get("pageOffset", "1"),
            "startIndex": entry.get("indexOffset", "1"),
            "count": str(min(search.max_results, MAX_COUNT)),
            "language": search.lang or "*",
            "inputEncoding": encoding,
            "outputEncoding": "UTF-8",
        }
        is_results = entry.get("type") == "text/html" and "results" in entry.get("rel", "results").split()
        if is_results and (url := absolute_url(base, filled(entry.get("template", ""), values))):
            return Call(url)
    return None


def filled(template: str, values: Mapping[str, str]) -> str | None:
    """Return an OpenSearch template with its values, unless it requires one that is unknown."""
    parameters = dict(OPENSEARCH_PARAMETER.findall(template))
    if "searchTerms" not in parameters or any(
        not optional and name not in values for name, optional in parameters.items()
    ):
        return None
    # Of the optional ones, only the query and its encoding must not be left to the site.
    given = {
        name: values[name]
        for name, optional in parameters.items()
        if not optional or name in ("searchTerms", "inputEncoding")
    }
    return OPENSEARCH_PARAMETER.sub(lambda match: given.get(match[1], ""), template)


def form_call(page: Page, query: str, page_encoding: str = "") -> Call | None:
    """Return the search form as a browser submits it: in its `accept-charset`, or its page's encoding."""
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
    encoding = encoding_among(re.split(r"[\s,]+", form.get("accept-charset") or page_encoding))
    fields[box.get("name")] = query
    encoded = urlencode({escaped(name, encoding): escaped(value, encoding) for name, value in fields.items()})
    if form.get("method", "").lower() == "post":
        return Call(action, {"Content-Type": "application/x-www-form-urlencoded"}, encoded.encode())
    return Call(f"{re.split('[?#]', action)[0]}?{encoded}")


def search_likeness(form: Element, box: Element) -> int:
    """Return how many signs there are that a text box searches the site."""
    words = phrase_pattern("site_search", "search")
    signs = [words.search(" ".join(part.attributes.values()).lower()) for part in (form, box)]
    return sum(map(bool, signs)) + (box.get("name", "").lower() in QUERY_NAMES)
