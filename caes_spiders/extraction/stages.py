"""The four stages that a page passes, in order. Each returns a value, and changes nothing that it is given.

A crawl's pipelines and `extract()` both call these.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from caes_spiders import fields
from caes_spiders.classify.choice import OFFER_TYPES, choose_extractors, rank_extractors
from caes_spiders.classify.structure import count_structure, find_layout
from caes_spiders.classify.view import Categories, Reading, Structure, View
from caes_spiders.content.headline import find_headline
from caes_spiders.content.main_text import content_quality, find_content
from caes_spiders.content.templates import Match
from caes_spiders.content.writing.plain_text import as_text
from caes_spiders.extraction.extractors import EXTRACTORS, FIRST, ON_EVERY_PAGE, Step
from caes_spiders.extraction.list_text import with_main_list
from caes_spiders.extraction.page_type import without_stray_product
from caes_spiders.extraction.wanted import ALL_FIELDS, fills_any
from caes_spiders.fields.metadata.authors import Authors
from caes_spiders.fields.metadata.days import find_published
from caes_spiders.fields.metadata.language import find_language
from caes_spiders.page import Page
from caes_spiders.page.declared.own_list import listed_products
from caes_spiders.page.problems import find_problem
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Result
from caes_spiders.scoring.model_files import ModelError

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Extraction:
    """What the extraction stage finds."""

    result: Result
    crashed: list[str]
    """The extractors that raised an error."""

    def write_to(self, result: Result) -> None:
        for name in Result.__dataclass_fields__:
            setattr(result, name, plain_value(getattr(self.result, name)))


def measure(page: Page, profile: Profile) -> Structure:
    """Return the page's URL, its problem if it has one, and its structure."""
    counts = count_structure(page)
    layout = find_layout(counts, profile)
    return Structure(url=page.url, site=page.site, problem=find_problem(page), counts=counts, layout=layout)


def locate(page: Page, profile: Profile, template: Match | None = None) -> Reading:
    """Return the main content, and what the page says of its title, author, date and language."""
    content = find_content(page, profile, template.navigation if template else frozenset())
    headline, text = find_headline(page, content), as_text(content.notation, content.kept) or None
    language = find_language(page, text)
    authors = Authors(page, content, headline)
    return Reading(
        page=page,
        profile=profile,
        template=template,
        content=content,
        headline=headline,
        text=text,
        quality=content_quality(page, content),
        language=language,
        authors=tuple(authors.chosen(profile.models)),
        published=find_published(page, authors.byline, language),
    )


def categorize(reading: Reading, *, with_topic: bool = True, is_settled: bool = False) -> Categories:
    """Return the page's type and topic probabilities. Its template may have settled that it is a product."""
    # Like the extractors, the classifiers and their word lists are loaded when a page first needs them.
    from caes_spiders.classify.categories import labels_of, page_topics, page_types

    declared = reading.page.declared
    if not (reading.page.blocks or declared.items or declared.holds_offer or listed_products(declared)):
        return Categories()
    labels = labels_of(reading, evident_type(reading))
    types = page_types(reading, labels.get("page_type"), is_settled=is_settled)
    topic, topics = page_topics(reading, types, labels.get("topic")) if with_topic else (None, {})
    return Categories(
        page_type=max(types, key=types.__getitem__), page_types=types, topic=topic, topics=topics
    )


def evident_type(reading: Reading) -> str | None:
    """Return what the model cannot see: that a price was taught on the template, or a file lists prices."""
    if reading.profile.fields and fields.asked.is_taught_as_product(reading):
        return "product"
    if reading.page.converted_from and fields.records.price_lists.price_list_records(reading):
        return "product_list"
    return None


def run_extractors(
    view: View, result: Result, names: Sequence[str] | None = None, needed: frozenset[str] = ALL_FIELDS
) -> Extraction:
    """Return the result so far with what the named extractors find, or those that the category chooses.

    The order is fixed: `thing`, the built-in extractors, those for every page, then the user's own.
    Those that fill none of the `needed` fields are passed over.
    """
    profile, types = view.profile, view.categories.page_types
    view = with_main_list(view)
    if view.text != result.text:  # The page's type has changed its content.
        view.write_to(result := replace(result))
    is_chosen = names is None
    if names is None:
        names = suited_extractors(view) if any(fills_any(name, needed) for name in EXTRACTORS) else []
    steps = list(FIRST.items())
    steps += [
        (name, step) for name, step in EXTRACTORS.items() if name in names and name not in profile.extractors
    ]
    steps += ON_EVERY_PAGE.items()
    steps = [(name, step) for name, step in steps if fills_any(name, needed)]
    if "extras" in needed:
        steps += [(name, own_step(name, own)) for name, own in profile.extractors.items() if name in names]
    crashed = []
    for name, step in steps:
        # A salary or a house's price is no offer, and nor are those of the similar ones beside it.
        if is_chosen and result.thing and name in OFFER_TYPES:
            continue
        try:
            result = step(view, result)
        except ModelError:
            raise
        except Exception:
            logger.exception("The %s extractor failed on %s", name, view.page.url or "a page")
            crashed.append(name)
        else:
            if is_chosen and name == "page_type":
                result = without_stray_product(result)
            if name in names:
                result = replace(result, extractors=[*result.extractors, name])
    return Extraction(replace(result, extractors=rank_extractors(result.extractors, types, profile)), crashed)


def suited_extractors(view: View) -> list[str]:
    categories, profile = view.categories, view.profile
    names = choose_extractors([*EXTRACTORS, *profile.extractors], categories.page_types, profile)
    names = [name for name in names if name != "differential" or view.template]
    if view.page.converted_from and "attributes" not in names and categories.page_type != "product_list":
        names.append("attributes")  # A data sheet has no type of its own.
    return [*names, "contacts"] if fields.contacts.is_contact_page(view) else names


def own_step(name: str, extractor: Callable[[Page, Result], Any]) -> Step:
    """Return the step that puts what a user's extractor returns into `extras`."""

    def step(view: View, result: Result) -> Result:
        value = plain_value(extractor(view.page, result))
        return replace(result, extras={**result.extras, name: value})

    return step


def check_extractors(names: str | Sequence[str] | None, profile: Profile) -> list[str] | None:
    """Return extractor names, given as a list or with commas between, and refuse unknown ones."""
    if names is None:
        return None
    known = [*EXTRACTORS, *profile.extractors]
    asked = names.replace(",", " ").split() if isinstance(names, str) else names
    if unknown := [name for name in asked if name not in known]:
        raise CaesError(f"Unknown extractor {unknown[0]!r}: choose from {', '.join(known)}.")
    return list(dict.fromkeys(asked))
