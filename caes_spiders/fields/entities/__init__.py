"""People, organisations, places, brands and products in a page's text, after KIM (Pochansky 2).

An entity is spotted only where it is known: from the page's own markup, or from the knowledge base.
"""

from caes_spiders.classify.view import View
from caes_spiders.fields.entities.gazetteer import likely_entities
from caes_spiders.fields.entities.mentions import Text, count_mentions
from caes_spiders.fields.entities.named_entities import page_entities, spellings, with_terms
from caes_spiders.schema.result import Entity, Result
from caes_spiders.schema.taught import KnownEntity

MAX_ENTITIES = 100
SEARCHED_LENGTH = 30_000


def find_entities(view: View, result: Result) -> list[Entity]:
    """Return the known entities that the page mentions, the most mentioned first."""
    own = [with_terms(entity, view.profile.terms) for entity in page_entities(view.page, result)]
    gazetteer = view.profile.gazetteer
    if not own and not gazetteer:
        return []
    brand = result.product and result.product["brand"]
    head = Text.of("\n".join(filter(None, (view.title, view.author, brand))), view.language)
    body = Text.of((view.text or "")[:SEARCHED_LENGTH], view.language)
    known = likely_entities(gazetteer, f"{head.lowered}\n{body.lowered}") if gazetteer else ()
    entities = merged(own, list(dict.fromkeys(known)))
    sure = {*own, *(entity for entity in entities if entity.is_own)}
    # The headline and the byline may or may not be repeated in the text, so the higher count stands.
    counts = count_mentions(body, entities, sure) | count_mentions(head, entities, sure)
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
