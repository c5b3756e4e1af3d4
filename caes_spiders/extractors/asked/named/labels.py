"""Values that a page shows after a label: on the label's line, or in the element beside it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, islice

from caes_spiders.analysis.candidates import Candidate, flags
from caes_spiders.analysis.view import View
from caes_spiders.data import phrase_pattern, phrases
from caes_spiders.extractors.asked.named.terms import FIRST_UNSPACED, HINT, Terms, time_span
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.outline import folded

SOURCE = "label"
MAX_MENTIONS, MAX_VALUE_LENGTH, MAX_VALUE_BLOCKS = 100, 400, 6
# What ends the clause before a label, and the value after it.
CLAUSE_END = re.compile(r".*(?:[.,;!|•·(✓✔–—]|\s-)\s*", re.DOTALL)
VALUE_END = re.compile(r" [|•·] |(?<=[^\W\d]{4})\. (?=[^\W\da-z])|[,;.] (?=[^\W\d][^:,;.]{1,25}: )")
# A unit in brackets may follow a label.
AFTER_LABEL = re.compile(r"\.?\s*(?:\([^)]{1,12}\)|\*)?\s*([:：]|[-–—](?= )|#)?\s*")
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
        if kind and (candidate := value_after(page, last, rest, field, is_hint=kind == HINT)):
            candidate.features |= label_features(view, first, before, is_hint=kind == HINT) | {kind: 1.0}
            yield candidate


def mentions_in(text: str, terms: Terms) -> Iterator[re.Match[str]]:
    """Yield the terms that begin a word. They may overlap, as the two in "estimated delivery time" do."""
    start = 0
    while found := terms.pattern.search(text, start):
        start = found.start() + 1
        if not text[found.start() - 1 : found.start()].isalpha() or found[0] >= FIRST_UNSPACED:
            yield found


def label_features(view: View, run: int, before: str, *, is_hint: bool) -> dict[str, float]:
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


def value_after(page: Page, run: int, rest: str, field: str, *, is_hint: bool) -> Candidate | None:
    """Return the value of a label that ends in this run, before its `rest`."""
    line = folded(rest + "".join(page.outline.runs[run + 1 : line_end(page, run)]))
    gap = AFTER_LABEL.match(line)
    value, has_colon = line[gap.end() :] if gap else line, bool(gap and gap[1])
    is_whole_run = not any(map(str.isalnum, AFTER_LABEL.sub("", rest, 1)))
    if not value:
        value, form = value_beside(page, run, has_colon=has_colon), "beside"
    elif has_colon or is_whole_run:
        form = "colon" if has_colon else "own element" if opens_line(page, run) else "in a sentence"
    else:
        number = linking_words().match(value)
        span = time_span().match(value, number.end()) if number else None
        value, form = (
            span[0] if span else value[number.end() :] if number else "",
            "linked time" if span else "linked",
        )
    value = VALUE_END.split(value, 1)[0].strip(" ,;|")
    value = value.removesuffix(".") if value.count(".") == 1 else value
    if (
        not any(map(str.isalnum, value))
        or len(value) > MAX_VALUE_LENGTH
        or (is_hint and not time_span().search(value))
    ):
        return None
    return Candidate(
        field, value, SOURCE, flags({form: True, "with colon": has_colon}), page.outline.run_nodes[run]
    )


@cache
def linking_words() -> re.Pattern[str]:
    return re.compile(
        rf"(?:{phrase_pattern('fields', 'links').pattern}\.? ){{0,4}}(?=[$€£]?\d)", re.IGNORECASE
    )


def opens_line(page: Page, run: int) -> bool:
    return run == page.blocks[page.run_blocks[run]].start or run in page.broken_runs


def line_end(page: Page, run: int) -> int:
    """Return the run that ends a label's line: after a break, or at the next label."""
    runs, stop = page.outline.runs, page.blocks[page.run_blocks[run]].stop
    later = range(run + 1, min(stop, run + MAX_MENTIONS))
    return next((one for one in later if one in page.broken_runs or is_label(runs, one)), later.stop)


def is_label(runs: list[str], run: int) -> bool:
    text = runs[run].strip()
    is_followed = run + 1 < len(runs) and runs[run + 1].lstrip().startswith((":", "："))
    return any(map(str.isalpha, text[:1])) and (text.endswith((":", "：")) or is_followed)


def value_beside(page: Page, run: int, *, has_colon: bool) -> str:
    """Return the text of the element after a label that stands alone, if the two make a row."""
    outline, following = page.outline, line_end(page, run)
    if following >= len(outline.runs) or is_label(outline.runs, following):
        return ""
    if page.run_blocks[following] == page.run_blocks[run]:
        return folded("".join(outline.runs[following : line_end(page, following)]))
    row = page.common_ancestor(outline.run_nodes[run], outline.run_nodes[following])
    label, value = (page.child_holding(row, outline.run_nodes[one]) for one in (run, following))
    # Any element between them is the value, and is empty.
    if outline.starts[label] < run - 1 or (value != row and label != row and is_parted(page, label, value)):
        return ""
    tags = outline.tags[label], outline.tags[value]
    is_alike = tags[0] == tags[1] and outline.classes[label] == outline.classes[value]
    is_pair = tags == ("td", "td") or (len(page.blocks_of(row)) == 2 and tags[0] not in ("li", "th"))
    inside = outline.flags[outline.run_nodes[following]]
    if (
        (is_alike and not is_pair and not has_colon)
        or tags[1] in ("tr", "tbody", "dt")
        or inside & Inside.CONTROL
    ):
        return ""
    blocks = (
        page.blocks_of(value)
        if value != row
        else range(page.run_blocks[following], page.run_blocks[following] + 1)
    )
    is_heading = inside & Inside.HEADING and not is_pair
    return (
        ""
        if len(blocks) > MAX_VALUE_BLOCKS or is_heading
        else " ".join(page.blocks[block].text for block in blocks)
    )


def is_parted(page: Page, label: int, value: int) -> bool:
    between = range(page.outline.ends[label], value)
    return any(page.outline.tags[node] in ("td", "dd", "select", "input", "textarea") for node in between)
