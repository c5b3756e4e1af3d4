"""Where a text mentions an entity, and whether it means the entity or ordinary words."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from caes_spiders.fields.entities.named_entities import spellings
from caes_spiders.schema.taught import KnownEntity
from caes_spiders.text.data import phrases
from caes_spiders.text.letters import is_in_word
from caes_spiders.text.words import FIRST_UNSPACED, stop_words

MAX_MENTIONS = 500
LEAST_SURNAME_LENGTH = 4
# A word that opens a sentence, or stands beside another capitalised word, is no name by its capital alone.
SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"“•*|(-])\s*$")
CAPITALISED_BEFORE = re.compile(r"(?<!\w)([A-ZÀ-ÞА-Я][\w'’]*)[ -]$")
CAPITALISED_AFTER = re.compile(r"[ -][A-ZÀ-ÞА-Я][a-zß-ÿа-я]")
CONTEXT = 30


class Mention(NamedTuple):
    start: int
    end: int
    entity: KnownEntity


class Text(NamedTuple):
    written: str
    lowered: str
    language: str | None

    @classmethod
    def of(cls, text: str, language: str | None) -> "Text":
        return cls(text, lowered(text), language)

    def before(self, start: int) -> str:
        return self.written[max(start - CONTEXT, 0) : start]


def lowered(text: str) -> str:
    # Lower-casing "İ" would give two characters, and move all places after it.
    return text.replace("İ", "i").lower()


def count_mentions(
    text: Text, entities: list[KnownEntity], sure: Container[KnownEntity]
) -> Counter[KnownEntity]:
    """Count each entity's mentions. One that is not `sure` must look like a name at least once."""
    mentions = []
    for entity in entities:
        found = [mention for name in spellings(entity) for mention in mentions_of(entity, name, text)]
        if found and (entity in sure or is_believed(found, text)):
            mentions += found + (surname_mentions(entity, text) if entity.type == "person" else [])
    return Counter(mention.entity for mention in longest(mentions))


def longest(mentions: list[Mention]) -> Iterator[Mention]:
    """Yield the longest name at each place. A product's name also mentions its brand."""
    outer = inner = None
    for mention in sorted(mentions, key=lambda one: (one.start, -one.end)):
        if outer is None or mention.start >= outer.end:
            outer = mention
            yield mention
        elif outer.entity.type == "product" and mention.entity.type in ("brand", "organisation"):
            is_new = inner is None or mention.start >= inner.end
            if is_new:
                inner = mention
                yield mention


def mentions_of(entity: KnownEntity, name: str, text: Text) -> Iterator[Mention]:
    """Yield where the text has a name as whole words. In lower case, they are taken for ordinary words."""
    wanted, start = lowered(name), -1
    for _ in range(MAX_MENTIONS):
        if (start := text.lowered.find(wanted, start + 1)) < 0:
            return
        end = start + len(wanted)
        written, around = text.written[start:end], text.before(start)[-1:] + text.written[end : end + 1]
        is_inside_word = name < FIRST_UNSPACED and any(
            is_in_word(one) and one < FIRST_UNSPACED for one in around
        )
        if not is_inside_word and (written == name or not written.islower()):
            yield Mention(start, end, entity)


def is_believed(mentions: list[Mention], text: Text) -> bool:
    """Tell whether a name that only other pages declared is a name here, and not ordinary words."""
    entity, words = mentions[0].entity, text.lowered[mentions[0].start : mentions[0].end]
    if entity.type == "person" or any(map(str.isdigit, words)) or words >= FIRST_UNSPACED:
        return True
    if words in stop_words(text.language) or is_in_lower_case(words, text.written):
        return False
    # Shops declare their brands in capitals, which prose does not. "WELT" is a paper, but "Welt" a word.
    names, any_case = spellings(entity), entity.type == "brand" and entity.name.isupper()
    exact = (one for one in mentions if text.written[one.start : one.end] in names or any_case)
    return any(stands_alone(mention, text) for mention in exact)


def is_in_lower_case(words: str, text: str) -> bool:
    """Tell whether the text has these as ordinary words, outside URLs."""
    return words in text and re.search(rf"(?<![\w./@]){re.escape(words)}(?![\w/]|\.\w)", text) is not None


def stands_alone(mention: Mention, text: Text) -> bool:
    before = text.before(mention.start)
    if SENTENCE_START.search(before) and " " not in text.written[mention.start : mention.end]:
        return False
    # A brand goes before the names of its products.
    is_continued = mention.entity.type != "brand" and CAPITALISED_AFTER.match(text.written, mention.end)
    return not is_continued and not CAPITALISED_BEFORE.search(before)


def surname_mentions(person: KnownEntity, text: Text) -> list[Mention]:
    """Return where a person, whose full name the text has, is called by the surname alone."""
    first_names, _, surname = person.name.rpartition(" ")
    if not first_names or len(surname) < LEAST_SURNAME_LENGTH:
        return []
    return [one for one in mentions_of(person, surname, text) if not follows_first_name(one, text)]


def follows_first_name(mention: Mention, text: Text) -> bool:
    word = CAPITALISED_BEFORE.search(text.before(mention.start))
    return word is not None and word[1].lower() not in (
        *phrases("entities", "titles"),
        *stop_words(text.language),
    )
