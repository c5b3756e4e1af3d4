"""A page that only asks its visitor to sign in."""

from caes_spiders.page.document import Page
from caes_spiders.page.money import find_prices
from caes_spiders.page.tags import FURNITURE, Inside
from caes_spiders.text.letters import letters_of

# Many shops have a login box in these on every page.
APART = FURNITURE | Inside.HEADER | Inside.ASIDE | Inside.HIDDEN
# Characters outside links and controls. A login may have a form to register beside it.
MAX_LENGTH = 1500


def is_login_wall(page: Page, *, was_redirected: bool) -> bool:
    """Without a redirect, the page must be headed as its form's button is labelled."""
    flags = page.outline.flags
    inputs = (node for node in page.nodes("input") if not flags[node] & APART)
    if not any(page.attribute(node, "type").lower() == "password" for node in inputs):
        return False
    own = page.measures.lengths * (1 - page.measures.share(APART | Inside.LINK | Inside.CONTROL))
    prices = (price for price in find_prices(page) if not flags[page.outline.run_nodes[price.run]] & APART)
    if own.sum() > MAX_LENGTH or page.declared.holds_offer or any(price.value for price in prices):
        return False
    controls = (node for tag in ("button", "input") for node in page.nodes(tag) if flags[node] & Inside.FORM)
    labels = {letters_of(page.text_of(node) or page.attribute(node, "value")) for node in controls} - {""}
    return was_redirected or any(letters_of(page.text_of(node)) in labels for node in page.nodes("h1"))
