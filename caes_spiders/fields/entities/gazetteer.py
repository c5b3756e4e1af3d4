"""Many known entities, of which the few that a text may mention are found by one look at its words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from caes_spiders.fields.entities.named_entities import spellings
from caes_spiders.schema.taught import Gazetteer, KnownEntity
from caes_spiders.text.letters import words_in
from caes_spiders.text.words import FIRST_UNSPACED


@lru_cache(maxsize=1)  # the web application asks with each request
def gazetteer_of(entities: tuple[KnownEntity, ...]) -> Gazetteer:
    """Return the entities by the first two words of each of their spellings."""
    found: dict[tuple[str, ...], list[KnownEntity]] = defaultdict(list)
    for entity in entities:
        for opening in {opening_of(name) for name in spellings(entity)}:
            found[opening].append(entity)
    return dict(found)


def opening_of(name: str) -> tuple[str, ...]:
    """Names in scripts without spaces have no words to look up, so they all share the empty opening."""
    return () if name >= FIRST_UNSPACED else tuple(words_in(name)[:2])


def likely_entities(gazetteer: Gazetteer, lowered: str) -> Iterator[KnownEntity]:
    words = words_in(lowered)
    openings = {*zip(words), *pairwise(words), *([] if lowered.isascii() else [()])}
    for opening in sorted(openings & gazetteer.keys()):
        yield from gazetteer[opening]
