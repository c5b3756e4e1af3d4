"""Values that a page shows after a label: on the label's line, or in the element beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice

from caes_spiders.classify.view import View
from caes_spiders.fields.asked.named.rows import line_end, value_beside
from caes_spiders.fields.asked.named.terms import HINT, Terms, time_span
from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.outline import folded
from caes_spiders.text.data import phrase_pattern, phrases
from caes_spiders.text.words import FIRST_UNSPACED

SOURCE = "label"
MAX_MENTIONS, MAX_VALUE_LENGTH = 100, 400
# What ends the clause before a label, and the value after it.
CLAUSE_END = re.compile(r".*(?:[.,;!|•·(✓✔–—]|\s-)\s*", re.DOTALL)
VALUE_END = re.compile(r" [|•·] |(?<=[^\W\d]{4})\.(?: (?=[^\W\da-z])|$)|[,;.] (?=[^\W\d][^:,;.]{1,25}: )")
COLON = re.compile(r"[:：#]|[-–—](?= )")
# A unit in brackets may follow a label.
AFTER_LABEL = re.compile(rf"\.?\s*(?:\([^)]{{1,12}}\)|\*)?\s*(?:{COLON.pattern})?\s*")
QUALIFIER = re.compile(r"[^\W\d]+")
CLAUSE_LENGTH = 60


def labelled_values(view: View, terms: Terms, field: str) -> Iterator[Candidate]:
    page = view.page
    # One character of the text stays one, so that places in it are places in the runs.
    runs = [run.replace("İ", "i").lower() for run in page.outline.runs]
    offsets, text = list(accumulate(map(len, runs), initial=0)), "".join(runs)
    for mention in islice(mentions_in(text, terms), MAX_MENTIONS):
        first, last = (bisect_right(offsets, place) - 1 for place in (mention.start(), mention.end() - 1))
        before = runs[first][: mention.start() - offsets[first]]
        rest = page.outline.runs[last][mention.end() - offsets[last] :]
        kind = terms.kind_of(mention[0])
        value, features = value_after(page, last, rest)
        is_value = any(map(str.isalnum, value)) and len(value) <= MAX_VALUE_LENGTH
        if kind and is_value and terms.allows(kind, value):
            features |= label_features(view, first, before, is_hint=kind == HINT) | {kind: 1.0}
            yield Candidate(field, value, SOURCE, features, page.outline.run_nodes[last])


def mentions_in(text: str, terms: Terms) -> Iterator[re.Match[str]]:
    """Yield the terms that begin a word. They may overlap, as the two in "estimated delivery time" do."""
    start = 0
    while found := terms.pattern.search(text, start):
        start = found.start() + 1
        if not text[found.start() - 1 : found.start()].isalpha() or found[0] >= FIRST_UNSPACED:
            yield found


def label_features(view: View, run: int, before: str, *, is_hint: bool) -> Features:
    page = view.page
    clause = CLAUSE_END.sub("", before[-CLAUSE_LENGTH:], 1)
    # "Shipping weight" is another field than "weight", and "estimated delivery time" is not.
    is_narrowed = any(word not in phrases("fields", "qualifiers") for word in QUALIFIER.findall(clause))
    inside = page.outline.flags[page.outline.run_nodes[run]]
    return {
        "content": float(view.content.scores[page.run_blocks[run]]),
        "late": run / len(page.outline.runs),
        **flags({
            "narrowed": is_narrowed and not is_hint,
            "in a sentence": is_narrowed and is_hint,
            "in furniture": inside & FURNITURE & ~Inside.CONTROL,
            "in link": inside & Inside.LINK,
            "hidden": inside & Inside.HIDDEN,
        }),
    }  # fmt: skip


def value_after(page: Page, run: int, rest: str) -> tuple[str, Features]:
    """Return the value of a label that ends in this run, before its `rest`, and how it follows the label."""
    line = folded(rest + "".join(page.outline.runs[run + 1 : line_end(page, run)]))
    value = AFTER_LABEL.sub("", line, 1)
    has_colon = bool(COLON.search(line.removesuffix(value)))
    if not value:
        return value_beside(page, run, has_colon=has_colon), flags({"beside": True, "with colon": has_colon})
    value = VALUE_END.split(value, 1)[0].strip(" ,;|")
    if has_colon:
        return value, {"colon": 1.0}
    if not any(map(str.isalnum, AFTER_LABEL.sub("", rest, 1))):
        return value, {"own element" if opens_line(page, run) else "in a sentence": 1.0}
    if not (link := linking_words().match(value)):
        return "", {}
    span = time_span().match(value, link.end())
    return (span[0], {"linked time": 1.0}) if span else (value[link.end() :], {"linked": 1.0})


@cache
def linking_words() -> re.Pattern[str]:
    return re.compile(
        rf"(?:{phrase_pattern('fields', 'links').pattern}\.? ){{0,4}}(?=[$€£]?\d)", re.IGNORECASE
    )


def opens_line(page: Page, run: int) -> bool:
    return run == page.blocks[page.run_blocks[run]].start or run in page.broken_runs
