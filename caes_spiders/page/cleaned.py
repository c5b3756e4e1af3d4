"""A page's HTML for programs: chosen parts of it, without scripts and styles, and with whole URLs."""

from collections.abc import Sequence

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from caes_spiders.page.document import Page
from caes_spiders.schema.errors import CaesError

UNSEEN = "script, style, noscript, template, meta, link"


def cleaned_html(page: Page, node: int = 0, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> str:
    """Return a node's HTML, or only what the CSS selectors of `include` match, less what `exclude` does."""
    tree = LexborHTMLParser(page.element(node).raw.html or "")
    try:
        # The innermost first, so that no element is used after its parent has gone.
        for element in reversed(dict.fromkeys(tree.css(", ".join((UNSEEN, *exclude))))):
            element.decompose()
        chosen = dict.fromkeys(tree.css(", ".join(include) or "body"))
    except SelectolaxError:
        raise CaesError(
            f"One of these is no CSS selector: {', '.join((*include, *exclude))[:200]}."
        ) from None
    for name in ("href", "src"):
        for element in tree.css(f"[{name}]"):
            if url := page.absolute(element.attrs.get(name)):
                element.attrs[name] = url
    parts = []
    for element in chosen:
        above = element.parent
        while above is not None and above not in chosen:
            above = above.parent
        parts += [element.html or ""] if above is None else []
    return "\n".join(parts)
