"""A real product page as it would look sold out, or on sale with misleading signs. Real ones are few."""

import json
from collections.abc import Iterator, Sequence
from html import escape
from random import Random
from typing import NamedTuple

from caes_spiders.fields.candidates import Candidate
from caes_spiders.fields.candidates.features import meanings
from caes_spiders.fields.pricing.buttons import CONTROL_TAGS, kind_of
from caes_spiders.page import Page
from caes_spiders.text.data import load_data
from caes_spiders.text.wording import plain_form
from caes_spiders.training.shop_labels import without_markup

# What the markup says, by the truth. It is often absent, and some shops never let it say "sold out".
STATED = {
    "OutOfStock": (None, None, "OutOfStock", "OutOfStock", "InStock"),
    "InStock": (None, None, "InStock"),
}
LAYOUTS = {"OutOfStock": "sold_out", "InStock": "on_sale"}
PLACE = "caes-button"


class Restocked(NamedTuple):
    page: Page
    availability: str
    layout: str


def restocked(page: Page, signs: Sequence[Candidate], random: Random) -> Iterator[Restocked]:
    """Yield one page of each availability, given the candidates for the stock of a page that is on sale."""
    worded = (one for one in signs if "buy button" in one.features and "hidden" not in one.features)
    button = next((one.node for one in worded if one.value == "InStock"), None)
    if button is None or not (label := page.text_of(button) or page.attribute(button, "value")):
        return
    control = control_around(page, button)
    source, own = hollowed(page, control, [one.node for one in signs if one.node is not None])
    for availability, layouts in LAYOUTS.items():
        layout = random.choice(load_data("composed_stock")[layouts])
        shown = layout.format(button=own, buy=escape(label), **words_beside(label, random))
        if stated := random.choice(STATED[availability]):
            offer = {"@type": "Product", "offers": {"@type": "Offer", "availability": stated}}
            shown += f'<script type="application/ld+json">{json.dumps(offer)}</script>'
        yield Restocked(Page(source.replace(f"<{PLACE}></{PLACE}>", shown), page.url), availability, layout)


def control_around(page: Page, node: int) -> int:
    around = [node, *page.ancestors(node)][:3]
    return next((one for one in around if page.outline.tags[one] in ("button", "a")), node)


def hollowed(page: Page, control: int, signs: list[int]) -> tuple[str, str]:
    """Return a page with no sign of stock and a mark in a control's place, and that control."""
    outline, tree = page.outline, Page(page.html).selector
    worded = [block.node for block in page.blocks if kind_of(block.text) in ("buy", "notify")]
    controls = (node for tag in CONTROL_TAGS for node in page.nodes(tag))
    named = [node for node in controls if "buy" in meanings(outline.classes[node])]
    nodes = [*signs, *named, *(node for node in worded if len(page.blocks_of(node)) == 1)]
    copies = {node: tree.xpath(page.xpath_of(control_around(page, node))) for node in (*nodes, control)}
    own = copies[control].get("")
    for node, found in copies.items():
        for copy in found:
            if node < control < outline.ends[node]:
                copy.root.attrib.pop("class", None)
            else:
                copy.root.clear(keep_tail=True)
    for copy in copies[control]:
        copy.root.tag = PLACE
    for copy in tree.css("script, style, svg"):
        copy.root.clear(keep_tail=True)
    return without_markup(tree.get()), without_markup(own)


def words_beside(label: str, random: Random) -> dict[str, str]:
    """Return words for "sold out" and "notify me" in the language of a buy button's label."""
    product, stock, plain = load_data("product"), load_data("stock"), plain_form(label)
    languages = (
        language
        for language, lists in product.items()
        if any(plain_form(phrase.rstrip("*")) in plain for phrase in lists.get("buy", ()))
    )
    language = next(languages, "en")
    choices = {
        "gone": stock.get(language, {}).get("out_of_stock") or stock["en"]["out_of_stock"],
        "notify": product[language].get("notify") or product["en"]["notify"],
    }
    return {name: random.choice(words[:4]).rstrip("*").capitalize() for name, words in choices.items()}
