"""The page's subject where it is no product or article. Each kind is a schema in `data/things.toml`."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from caes_spiders.classify.categories import labels_of
from caes_spiders.classify.view import View
from caes_spiders.fields.contacts import is_contact_page
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.page.declared import Thing, text_at
from caes_spiders.page.declared.own_product import likeness, words_of
from caes_spiders.page.declared.subjects import subjects
from caes_spiders.page.money import priced_blocks
from caes_spiders.schema.result import Result
from caes_spiders.schema.wanted import Wanted, read_schema
from caes_spiders.text.data import branching, load_data
from caes_spiders.text.stems import Stems

# A sign stands in a line no longer than this. One in more lines than this is of a list's records.
SIGN_LENGTH, MAX_REPEATS = 80, 8
LEAST_LIKENESS = 0.6
LIST_TYPES = ("product_list", "listing", "forum")


@dataclass(frozen=True)
class Kind:
    """`things.toml` explains each member."""

    name: str
    types: re.Pattern[str]
    signs: list[str]
    least_signs: int
    required: list[list[str]]
    schema: Wanted
    sitewide: bool


@cache
def kinds() -> dict[str, Kind]:
    return {
        name: Kind(
            name,
            re.compile(kind["types"]),
            kind["signs"],
            kind["least_signs"],
            kind["required"],
            read_schema(kind["schema"]),
            kind.get("sitewide", False),
        )
        for name, kind in load_data("things")["kinds"].items()
    }


def find_thing(view: View, result: Result) -> dict[str, Any] | None:
    """Return the thing that the markup declares as the page's subject, or else the one that it shows."""
    label = labels_of(view, None).get("page_type")
    if label and label.name == "product":
        return None
    for kind in kinds().values():
        subject, is_named = declared_subject(view, kind)
        if subject and (thing := read_thing(view, result, kind, subject, is_sure=is_named)):
            return thing
    signs = shown_signs(view)
    if "buy" in signs and view.categories.page_type == "product":
        return None
    # Lists and threads have many of a kind's signs without being one, so they need a further sign.
    doubt = view.categories.page_type in LIST_TYPES
    counts = {
        name: len(signs.intersection(kind.signs)) - kind.least_signs - doubt for name, kind in kinds().items()
    }
    likely = [kinds()[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name] >= 0]
    things = (
        read_thing(view, result, kind, None)
        for kind in likely
        if not (kind.sitewide and is_contact_page(view))
    )
    return next(filter(None, things), None)


def declared_subject(view: View, kind: Kind) -> tuple[Thing | None, bool]:
    """Return the thing of this kind that the page is about, and whether it is named as the page is."""
    declared, page_type = view.page.declared, view.categories.page_type
    things = declared.of_type(*filter(kind.types.fullmatch, declared.items_by_type))
    if not things:
        return None, False
    # A site's name is in every window title, so a business must be in the headline.
    titles = [words_of(view.title or ""), *([] if kind.sitewide else declared.title_words)]
    names = [words_of(text_at(thing, "name", "title") or "") for thing in things]
    best = max(range(len(things)), key=lambda place: (likeness(names[place], titles), len(things[place])))
    is_named = likeness(names[best], titles) >= LEAST_LIKENESS
    sells = bool(declared.of_type("Product", "ProductGroup")) or "buy" in shown_signs(view)
    is_shop = sells and page_type in ("product", "product_list")
    if kind.sitewide:
        is_front = urlsplit(view.page.address or "/.").path in ("", "/") or is_contact_page(view)
        is_shop = is_shop or (page_type == "product_list" and priced_blocks(view.page).sum() > 2)
        is_own = (is_named or (is_front and len(set(names)) == 1)) and not is_shop
        return things[best] if is_own else None, is_named
    is_alone = len(set(names)) == 1 and any(things[best] is one for one in subjects(declared.items))
    return things[best] if is_named or (is_alone and not is_shop) else None, is_named


@cache
def sign_patterns() -> dict[str, re.Pattern[str]]:
    """A sign begins a word, unless its script has no spaces. `$` ends a word, and `#` is a digit."""
    groups = {
        name: branching(sorted(phrases.split(", "))) for name, phrases in load_data("things")["signs"].items()
    }
    return {
        name: re.compile(
            r"(?<![a-zà-žа-я])" + group.replace(r"\$", r"(?![^\W\d])").replace(r"\#", r"\d[ +-]?")
        )
        for name, group in groups.items()
    }


@cache
def sign_stems() -> Stems:
    return Stems(
        phrase.strip("#$")
        for phrases in load_data("things")["signs"].values()
        for phrase in phrases.split(", ")
    )


def shown_signs(view: View) -> set[str]:
    """Return the signs that the page's short lines have, outside its menus."""
    page = view.page
    short = [text if len(text) <= SIGN_LENGTH else "" for text in page.measures.texts]
    blocks = (page.blocks[index] for index in sign_stems().holders(short))
    lines = [
        block.text.lower()
        for block in blocks
        if not page.outline.flags[block.node] & (FURNITURE | Inside.PRE)
    ]
    counts = Counter(
        name for name, pattern in sign_patterns().items() for line in lines if pattern.search(line)
    )
    return {name for name, count in counts.items() if count <= MAX_REPEATS or name in ("buy", "measures")}


def read_thing(
    view: View, result: Result, kind: Kind, subject: Thing | None, *, is_sure: bool = False
) -> dict[str, Any] | None:
    """Return a kind's values, unless the page lacks those that such a thing has."""
    from caes_spiders.fields.asked.answers import Answers

    answers, wanted = Answers(view, result, subject), {one.name: one for one in kind.schema.properties}

    @cache
    def value(name: str) -> Any:
        return answers.value(wanted[name], None, answers.sibling_of(wanted[name], kind.schema))

    if not is_sure and not all(any(map(value, group)) for group in kind.required):
        return None
    return {"type": kind.name} | {
        name: value(name) or [] if one.item else value(name) for name, one in wanted.items()
    }
