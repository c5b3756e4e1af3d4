"""The controls that order the product, or promise news of it."""

from typing import NamedTuple

from caes_spiders.fields.candidates.features import meanings
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.stock import stock_status
from caes_spiders.text.wording import Wording, plain_form

WORDS = Wording("product", ("buy", "notify", "aside"))
CONTROL_TAGS = ("button", "a", "input")
LABEL_LENGTH, MAX_BUTTONS, MAX_INPUTS, MAX_NAMED = 45, 4, 40, 12
# A control's own attributes are on one of this many nodes around its text.
CONTROL_LEVELS = 3
DISABLED_CLASS = markup_pattern("product", "disabled")


class Button(NamedTuple):
    node: int
    block: int
    kind: str
    """`buy`, `notify`, or `named` where only its class says that it buys."""
    is_disabled: bool

    @property
    def is_open(self) -> bool:
        return self.kind != "notify" and not self.is_disabled


def find_buttons(focus: Focus) -> list[Button]:
    """Return the buttons by the headline, those that words announce first."""
    page, nodes = focus.page, focus.nodes
    found = {line.node: line.meaning for line in focus.lines(kind_of, focus.near)}
    for node in page.within("input", focus.anchor, focus.span.stop)[:MAX_INPUTS]:
        is_button = page.attribute(node, "type").lower() in ("submit", "button", "image")
        if is_button and (kind := kind_of(page.attribute(node, "value") or page.attribute(node, "alt"))):
            found[node] = kind
    blocks = {nodes.block_at(node) for node in found}
    for node in focus.named("buy")[:MAX_NAMED]:
        if page.outline.tags[node] in CONTROL_TAGS and nodes.block_at(node) not in blocks:
            label = page.text_of(node) or page.attribute(node, "value")
            if (
                len(label) <= LABEL_LENGTH
                and not stock_status(label)
                and "aside" not in meanings(nodes.names[node])
            ):
                found[node] = kind_of(label) or "named"
    own = [node for node in found if found[node] != "aside" and not focus.is_teaser(node)]
    own.sort(key=lambda node: page.outline.flags[node] & Inside.HIDDEN)
    return [
        Button(node, nodes.block_at(node), found[node], is_disabled(page, node)) for node in own[:MAX_BUTTONS]
    ]


def kind_of(label: str) -> str | None:
    """Return the list of a label's words. "Add to my wish list" opens like a phrase for buying."""
    kinds = WORDS.lists_in(plain_form(label)) if len(label) <= LABEL_LENGTH else []
    return "aside" if "aside" in kinds else next(iter(kinds), None)


def is_disabled(page: Page, node: int, levels: int = CONTROL_LEVELS) -> bool:
    for _ in range(levels):
        attributes = page.attributes(node)
        if "disabled" in attributes or DISABLED_CLASS.search(attributes.get("class", "")[:500]):
            return True
        if page.outline.tags[node] in CONTROL_TAGS or node == 0:
            return attributes.get("aria-disabled") == "true"
        node = page.outline.parents[node]
    return False
