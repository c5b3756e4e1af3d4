"""Candidates for a named field among what the other extractors have found."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from caes_spiders.fields.asked.named.elements import without_label
from caes_spiders.fields.asked.named.field_terms import KEY, NAME, Terms
from caes_spiders.fields.asked.named.label_values import FIELD
from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.schema.result import Result

Named = tuple[str, str, str]
"""A source, a name and a value."""


def extracted_values(named: Iterable[Named], terms: Terms) -> Iterator[Candidate]:
    """Yield the first value that each extractor has found under the name, and the first under a synonym."""
    seen = set()
    for source, name, value in named:
        kind = terms.kind_of(name)
        if kind and kind != KEY and (source, kind) not in seen and terms.allows(kind, value):
            seen.add((source, kind))
            is_labelled = source in ("attribute", "template")
            is_own_row = source == "attribute" and kind == NAME and (" " in name or not terms.concept.broad)
            features = flags(
                {kind: True, "its own row": is_own_row, "of no owner": terms.owner and not is_labelled}
            )
            yield Candidate(FIELD, without_label(value, terms) if is_labelled else value, source, features)


def members_of(source: str, values: Mapping[str, Any]) -> Iterator[Named]:
    return (
        (source, name, str(value)) for name, value in values.items() if isinstance(value, str | int | float)
    )


def named_results(result: Result) -> Iterator[Named]:
    """Yield each value of the result that has a name."""
    yield from members_of("product", result.product or {})
    yield from members_of("byline", result.review or {})
    yield from members_of("byline", {"author": result.author, "published": result.published})
    yield from members_of("byline", {"modified": result.article["modified"] if result.article else None})
    yield from members_of("headline", {"title": result.title})
    trail = [
        crumb["name"] for crumb in result.breadcrumbs[1:] if crumb["url"] and crumb["name"] != result.title
    ]
    about = {
        "url": result.canonical_url or result.url,
        "text": result.article["body"] if result.article else result.text,
        "job description": result.text,
        "summary": result.summary,
        "image": next(iter(result.images), None),
        "category": next(reversed(trail), None),
        "next page": result.next_page,
    }
    yield from members_of("page", about)
    for attribute in result.attributes:
        source = attribute["source"] if attribute["source"] in ("pattern", "text") else "attribute"
        yield source, attribute["name"], attribute["value"]
    yield from members_of("template", result.fields)


def named_lists(result: Result) -> dict[str, list[str]]:
    """Return each list of texts in the result, by its name."""
    return {
        "images": (result.product["images"] if result.product else None) or result.images,
        "videos": result.videos,
        "authors": result.article["authors"] if result.article else [],
        "breadcrumbs": [crumb["name"] for crumb in result.breadcrumbs],
        "pros": result.review["pros"] if result.review else [],
        "cons": result.review["cons"] if result.review else [],
        "comments": [post["text"] for post in result.posts],
    }
