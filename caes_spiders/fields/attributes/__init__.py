"""Name and value pairs (thesis 4.3.3): from markup, from the page's structure, and from running text."""

from caes_spiders.classify.view import View
from caes_spiders.fields.attributes.data_sheets import data_sheet_pairs
from caes_spiders.fields.attributes.meanings import with_meaning
from caes_spiders.fields.attributes.name_values import declared_pairs, shown_pairs
from caes_spiders.fields.attributes.pair_groups import Pair
from caes_spiders.fields.attributes.patterns import own_pairs, searched_text, text_pairs
from caes_spiders.schema.result import Attribute

MAX_ATTRIBUTES = 500


def find_attributes(view: View) -> list[Attribute]:
    """Return each pair once. Running text gives only what no table or list has given."""
    page, topic = view.page, view.categories.topic
    text = searched_text(view.title, view.text)
    sheet = list(data_sheet_pairs(view.content))
    in_sheet = {
        node for table in {pair.node for pair in sheet} for node in range(table, page.outline.ends[table])
    }
    pairs: dict[tuple[str, str], Pair] = {}
    for pair in (
        *own_pairs(text, topic, view.profile),
        *sheet,
        *(pair for pair in shown_pairs(page, view.content) if pair.node not in in_sheet),
        *declared_pairs(page),
    ):
        pairs.setdefault((pair.name.lower(), pair.value.lower()), pair)
    stated = [with_meaning(pair) for pair in list(pairs.values())[:MAX_ATTRIBUTES]]
    keys = {attribute.get("key") for attribute in stated}
    return stated + [with_meaning(pair) for pair in text_pairs(text, topic, keys)]


def find_pattern_attributes(view: View) -> list[Attribute]:
    """Return only what the user's own patterns find. They run on a page of any type."""
    text = searched_text(view.title, view.text) if view.profile.patterns else ""
    return [with_meaning(pair) for pair in own_pairs(text, view.categories.topic, view.profile)]
