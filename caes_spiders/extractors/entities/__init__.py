"""People, organisations, places, brands and products in a page's text, after KIM (Pochansky 2).

An entity is spotted only where it is known: from the page's own markup, or from the knowledge base.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from caes_spiders.analysis.view import View
from caes_spiders.analysis.words import stop_words
from caes_spiders.extractors.entities.gazetteer import FIRST_UNSPACED, likely_entities
from caes_spiders.extractors.entities.names import page_entities, spellings, with_terms
from caes_spiders.schema.result import Entity, Result
from caes_spiders.schema.taught import KnownEntity

MAX_ENTITIES, MAX_MENTIONS = 100, 500
SEARCHED_LENGTH = 30_000
LEAST_SURNAME_LENGTH = 4
# A word that opens a sentence, or stands beside another capitalised word, is no name by its capital alone.
SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"“•*|(-])\s*$")
CAPITALISED_BEFORE = re.compile(r"(?<!\w)[A-ZÀ-Þ][\w'’]*[ -]$")
CAPITALISED_AFTER = re.compile(r"[ -][A-ZÀ-Þ][a-zß-ÿ]")
CONTEXT = 30


class Mention(NamedTuple):
    start: int
    end: int
    entity: KnownEntity


class Text(NamedTuple):
    written: str
    lowered: str

    @classmethod
    def of(cls, text: str) -> "Text":
        # Lower-casing "İ" would give two characters, and move all places after it.
        return cls(text, text.replace("İ", "i").lower())


def find_entities(view: View, result: Result) -> list[Entity]:
    """Return the known entities that the page mentions, the most mentioned first."""
    own, gazetteer = page_entities(view.page, result), view.profile.gazetteer
    if not own and not gazetteer:
        return []
    text = Text.of((view.text or "")[:SEARCHED_LENGTH])
    brand = result.product and result.product["brand"]
    head = Text.of("\n".join(filter(None, (view.title, view.author, brand))))
    known = dict.fromkeys(likely_entities(gazetteer, f"{head.lowered}\n{text.lowered}")) if gazetteer else {}
    entities = merged([with_terms(entity, view.profile.terms) for entity in own], list(known))
    sure = {entity.name.lower() for entity in own}
    # The headline and the byline may or may not be repeated in the text.
    counts = count_mentions(text, entities, sure, view.language) | count_mentions(
        head, entities, sure, view.language
    )
    return [
        Entity(name=one.name, type=one.type, count=count) for one, count in counts.most_common(MAX_ENTITIES)
    ]


def merged(own: list[KnownEntity], known: list[KnownEntity]) -> list[KnownEntity]:
    """Return one entity for each spelling: the user's, or else the page's, or else the knowledge base's."""
    taken: set[str] = set()
    entities = []
    for entity in (*(one for one in known if one.is_own), *own, *(one for one in known if not one.is_own)):
        names = {name.lower() for name in spellings(entity)}
        if not names & taken:
            entities.append(entity)
            taken |= names
    return entities


def count_mentions(
    text: Text, entities: list[KnownEntity], sure: set[str], language: str | None
) -> Counter[KnownEntity]:
    mentions = []
    for entity in entities:
        found = [
            Mention(start, start + len(name), entity)
            for name in spellings(entity)
            for start in places_of(name, text)
        ]
        if found and (entity.is_own or entity.name.lower() in sure or is_believed(found, text, language)):
            mentions += found + (surname_mentions(entity, text) if entity.type == "person" else [])
    counts: Counter[KnownEntity] = Counter()
    ends: dict[KnownEntity, int] = {}
    outer = None
    # The longest name at a place stands, though a product's name also mentions its brand.
    for mention in sorted(mentions, key=lambda one: (one.start, -one.end)):
        is_inside = outer is not None and mention.start < outer.end
        is_its_brand = (
            outer is not None
            and outer.entity.type == "product"
            and mention.entity.type in ("brand", "organisation")
        )
        if (not is_inside or is_its_brand) and mention.start >= ends.get(mention.entity, 0):
            counts[mention.entity] += 1
            ends[mention.entity] = mention.end
            outer = outer if is_inside else mention
    return counts


def places_of(name: str, text: Text) -> Iterator[int]:
    """Yield where the text has a name as whole words. In lower case, they are taken for ordinary words."""
    wanted, start = Text.of(name).lowered, -1
    for _ in range(MAX_MENTIONS):
        if (start := text.lowered.find(wanted, start + 1)) < 0:
            return
        end = start + len(wanted)
        around = text.written[max(start - 1, 0) : start] + text.written[end : end + 1]
        is_inside_word = (
            any(one.isalnum() and one < FIRST_UNSPACED for one in around) and name[0] < FIRST_UNSPACED
        )
        if not is_inside_word and (not text.written[start:end].islower() or text.written[start:end] == name):
            yield start


def is_believed(mentions: list[Mention], text: Text, language: str | None) -> bool:
    """Tell whether a name that only other pages declared is a name here, and not ordinary words."""
    written = [text.written[mention.start : mention.end] for mention in mentions]
    word = written[0].lower()
    if mentions[0].entity.type == "person" or any(map(str.isdigit, word)) or word >= FIRST_UNSPACED:
        return True
    if word in stop_words(language) or re.search(
        rf"(?<![\w./@]){re.escape(word)}(?![\w/]|\.\w)", text.written
    ):
        return False
    return any(
        stands_alone(mention, text.written)
        for mention in mentions
        if text.written[mention.start : mention.end] in spellings(mention.entity)
        or mention.entity.name.isupper()
    )


def stands_alone(mention: Mention, text: str) -> bool:
    before = text[max(mention.start - CONTEXT, 0) : mention.start]
    is_several = " " in text[mention.start : mention.end]
    if SENTENCE_START.search(before) and not is_several:
        return False
    # A brand goes before the names of its products.
    is_continued = mention.entity.type != "brand" and CAPITALISED_AFTER.match(text, mention.end)
    return not is_continued and not CAPITALISED_BEFORE.search(before)


def surname_mentions(person: KnownEntity, text: Text) -> list[Mention]:
    """Return where a person, whose full name the text has, is called by the surname alone."""
    surname = person.name.rpartition(" ")[2]
    starts = places_of(surname, text) if LEAST_SURNAME_LENGTH <= len(surname) < len(person.name) else ()
    befores = ((start, text.written[max(start - CONTEXT, 0) : start]) for start in starts)
    # After another first name, it is another person's.
    return [
        Mention(start, start + len(surname), person)
        for start, before in befores
        if not (name := CAPITALISED_BEFORE.search(before))
        or (len(name[0]) <= len("Mrs ") and name[0][0] in "MD")
        or (SENTENCE_START.search(before[: name.start()]) and name[0].lower().strip() in stop_words(None))
    ]
