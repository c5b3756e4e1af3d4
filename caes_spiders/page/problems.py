"""Pages that are not what was asked for: empty, blocked, missing, walled off, or not drawn yet."""

import re

import numpy as np

from caes_spiders.page.converted import FILE_PROBLEMS, PROBLEM_ATTRIBUTE
from caes_spiders.page.document import Page
from caes_spiders.page.tags import FURNITURE, Inside
from caes_spiders.text.data import load_data, markup_pattern
from caes_spiders.text.stems import find_phrase

# Characters outside links and the page's furniture. A page with more has something to say, whatever
# its wording: it may well be an article about errors or cookies.
NOTICE_LENGTH = 700
CONSENT_LENGTH = 4000
# With less than this beside a notice, the notice is the page.
SCRAP_LENGTH = 80
SENTENCE_LENGTH, MAX_OPENING_LENGTH = 40, 200
# A wall asks for consent at this many times the length of its other sentences.
CONSENT_RATIO = 4
ERROR_404 = markup_pattern("markup_words", "error_404")
SIGNS = load_data("problems")["markup"]
APP_ROOT = re.compile("|".join(SIGNS["app_roots"]), re.IGNORECASE)


def find_problem(page: Page) -> str | None:
    """Return what is wrong with the page, or None where it has content."""
    if page.too_large:
        return "too_large"
    if (stated := page.attribute(0, PROBLEM_ATTRIBUTE)) in FILE_PROBLEMS:
        return stated
    measures = page.measures
    own = measures.lengths * (1 - measures.share(FURNITURE | Inside.LINK | Inside.CONTROL))
    if own.sum() > CONSENT_LENGTH:
        return None
    texts = [page.blocks[index].text.lower() for index in np.flatnonzero(own)]
    if own.sum() <= NOTICE_LENGTH:
        if is_blocked(page, texts):
            return "blocked"
        if is_missing(page, texts):
            return "soft_404"
        if needs_javascript(page, texts) and not page.declared.holds_offer:
            return "needs_javascript"
    if is_consent_wall(page, texts):
        return "consent_wall"
    return None if page.blocks or page.declared.holds_offer else "empty"


def says(kind: str, text: str) -> bool:
    return find_phrase("problems", kind, text) is not None


def length_without(texts: list[str], *kinds: str) -> int:
    return sum(len(text) for text in texts if not any(says(kind, text) for kind in kinds))


def opening_texts(page: Page) -> list[str]:
    """Return the page's title and its first visible heading, lower-cased."""
    headings = page.nodes("h1") or page.nodes("h2")
    shown = [node for node in headings if not page.outline.flags[node] & Inside.HIDDEN]
    return [
        text[:MAX_OPENING_LENGTH].lower() for text in (page.declared.title, *map(page.text_of, shown[:1]))
    ]


def is_bare(page: Page) -> bool:
    """Tell whether the page lacks even a site's menus."""
    return bool(page.measures.lengths.sum() <= NOTICE_LENGTH)


def is_blocked(page: Page, texts: list[str]) -> bool:
    if any(says("blocked", text) for text in opening_texts(page)):
        return True
    return is_bare(page) and (
        any(says("blocked", text) for text in texts)
        or any(source in page.html for source in SIGNS["challenges"])
    )


def is_missing(page: Page, texts: list[str]) -> bool:
    if any(says("missing", text) or ERROR_404.search(text) for text in opening_texts(page)):
        return True
    return is_bare(page) and length_without(texts, "missing") < min(SCRAP_LENGTH, length_without(texts))


def needs_javascript(page: Page, texts: list[str]) -> bool:
    """Tell whether the page has scripts, and is blank or shows where they are meant to draw."""
    if not any("json" not in script.get("type", "") for script in page.declared.heads["script"]):
        return False
    outline = page.outline
    empty_root = any(
        outline.starts[node] == outline.stops[node]
        and (tag in ("main", "app-root") or APP_ROOT.fullmatch(page.attribute(node, "id")))
        for node, tag in enumerate(outline.tags)
    )
    rest = length_without(texts, "javascript", "loading")
    announced = rest < length_without(texts) and rest < 2 * SCRAP_LENGTH and is_bare(page)
    return not page.blocks or announced or (empty_root and (is_bare(page) or rest < 2 * SCRAP_LENGTH))


def is_consent_wall(page: Page, texts: list[str]) -> bool:
    """Tell whether asking for consent is all that the page does."""
    asked = sum(len(text) for text in texts if says("consent", text))
    if asked <= max(SCRAP_LENGTH, page.measures.lengths.sum() / 2):
        return False
    other_sentences = sum(
        len(text) for text in texts if len(text) > SENTENCE_LENGTH and not says("consent", text)
    )
    can_answer = page.nodes("button") or page.nodes("form") or page.nodes("a")
    headed_otherwise = page.nodes("h1") and not says("consent", " ".join(opening_texts(page)))
    return bool(can_answer and not headed_otherwise and asked > CONSENT_RATIO * other_sentences)
