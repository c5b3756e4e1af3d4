"""Candidates for a named field from the extractors, from names of elements, and from declared keys."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from caes_spiders.fields.asked.declared import DATA, MARKUP, Stated, marked_values, script_values
from caes_spiders.fields.asked.named.shipping import declared_delivery_time
from caes_spiders.fields.asked.named.terms import (
    HINT,
    NAME,
    SYNONYM,
    Terms,
    spaced,
    time_span,
)
from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.schema.result import Result
from caes_spiders.text.data import phrases

FIELD = "named"
MAX_NAMED_LENGTH = 120
SCRIPT_SYNONYMS = 3
# Markup of these types describes what the page is about.
SUBJECTS = re.compile(
    r"Product|Offer|Book|Article|Posting|Recipe|Event|Movie|Vehicle|Car$|Course|Application|Shipping",
    re.IGNORECASE,
)
NO_VALUE = re.compile(r"https?:|[/#{<]|.*(?:\{\{|\$\{|%s|\{\w*\})|null$|undefined$")
TRANSLATIONS = re.compile(
    r"i18n|translat|messages|labels|strings|locale|theme|style|css|config", re.IGNORECASE
)


def extracted_values(result: Result, terms: Terms) -> Iterator[Candidate]:
    """Yield the first value that each extractor has found under the name, and the first under a synonym."""
    seen = set()
    for source, name, value in named_results(result):
        kind = terms.kind_of(name)
        if kind and (source, kind) not in seen and terms.allows(kind, value):
            seen.add((source, kind))
            yield Candidate(FIELD, without_label(value, terms), source, {kind: 1.0})


def named_results(result: Result) -> Iterator[tuple[str, str, str]]:
    """Yield each value of the result that has a name, after its source and that name."""
    product = (result.product or {}).items()
    yield from (
        ("product", name, str(value)) for name, value in product if isinstance(value, str | int | float)
    )
    byline = {"title": result.title, "author": result.author, "published": result.published}
    yield from (("byline", name, value) for name, value in byline.items() if value)
    for attribute in result.attributes:
        source = attribute["source"] if attribute["source"] in ("pattern", "text") else "attribute"
        yield source, attribute["name"], attribute["value"]
    yield from (("template", name, value) for name, value in result.fields.items())


def without_label(text: str, terms: Terms) -> str:
    label, colon, value = text.partition(":")
    if colon and terms.kind_of(label) and value.strip():
        return value.strip()
    return text.removeprefix("by ").removeprefix("By ") if "author" in terms.kinds else text


def element_values(page: Page, terms: Terms) -> Iterator[Candidate]:
    """Yield the texts of the elements whose class or id is one of the terms."""
    outline = page.outline
    names = [(node, classes) for node, classes in enumerate(outline.classes) if classes]
    names += [(node, page.attribute(node, "id")) for node in sorted(outline.named)]
    kinds = {classes: kind_of_names(classes, terms) for classes in {classes for _, classes in names}}
    found: dict[str, Candidate] = {}
    for node, classes in names:
        kind = kinds[classes]
        if not kind or outline.flags[node] & (FURNITURE | Inside.HIDDEN) or len(page.blocks_of(node)) != 1:
            continue
        text = page.text_of(node)
        span = time_span().search(text)
        # An element that holds the label too is read with the other labels.
        is_value = (
            not terms.pattern.search(text.lower()) and not text.endswith(":") and terms.allows(kind, text)
        )
        if is_value and len(text) <= MAX_NAMED_LENGTH and outline.tags[node] not in ("th", "dt"):
            found.setdefault(
                text,
                Candidate(
                    FIELD, without_label(text, terms), "element", flags({kind: True, "time": span}), node
                ),
            )
    for candidate in found.values():
        candidate.features |= flags({"one of several": len(found) > 1})
    yield from found.values()


def kind_of_names(names: str, terms: Terms) -> str | None:
    return next(filter(None, (terms.kinds_by_key.get(bare_name(name)) for name in names.split()[:10])), None)


def bare_name(name: str) -> str:
    """Return "deliverytime" for "product__delivery-time" or "deliveryTimeText"."""
    return "".join(word for word in spaced(name[:MAX_NAMED_LENGTH]).split() if word not in wrappers())


@cache
def wrappers() -> frozenset[str]:
    return frozenset(phrases("fields", "wrappers"))


def declared_values(page: Page, terms: Terms) -> Iterator[Candidate]:
    """Yield a value from each of the page's meta tags, markup and scripts, whose key is one of the terms."""
    if "delivery time" in terms.kinds and (time := declared_delivery_time(page)):
        yield Candidate(FIELD, time, MARKUP, {SYNONYM: 1.0})
    in_scripts = (stated for term in script_terms(terms) for stated in script_values(page, term))
    found: dict[str, dict[str, Candidate]] = defaultdict(dict)
    for stated in (*marked_values(page), *in_scripts):
        key = stated.keys[-1].rpartition(":")[2]
        kind = terms.kind_of(key) or terms.kinds_by_key.get(bare_name(key))
        if (
            kind
            and kind != HINT
            and is_of_subject(stated)
            and not NO_VALUE.match(stated.value)
            and not terms.kind_of(stated.value)
        ):
            features = flags({kind: True, "wrapped": not terms.kind_of(key)})
            found[stated.source].setdefault(
                stated.value, Candidate(FIELD, stated.value, stated.source, features, path=stated.path)
            )
    for source, candidates in found.items():
        # Markup puts the page's own subject first. In scripts, there is no telling whose value is whose.
        first = next(iter(candidates.values()))
        first.features |= flags({"one of several": source == DATA and len(candidates) > 1})
        yield first


def script_terms(terms: Terms) -> list[str]:
    """Programmers name their keys in English, and each word looked for costs a pass over the scripts."""
    synonyms = [term for term, kind in terms.kinds.items() if kind == SYNONYM and term.isascii()]
    return [term for term, kind in terms.kinds.items() if kind == NAME] + synonyms[:SCRIPT_SYNONYMS]


def is_of_subject(stated: Stated) -> bool:
    """Tell whether a value describes what the page is about, and not its style, its menus or its shop."""
    above = " ".join(stated.keys[1:-1])
    if stated.source != DATA:
        return stated.source != MARKUP or bool(SUBJECTS.search(above))
    # A key of one word, such as "type" or "size", may be anything's.
    is_telling = " " in spaced(stated.keys[-1]) or bool(SUBJECTS.search(above))
    return is_telling and not TRANSLATIONS.search(above)
