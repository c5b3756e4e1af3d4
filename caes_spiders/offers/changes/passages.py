"""Changes in a page's text, apart from what changes by itself: dates, counters and teasers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from caes_spiders.offers.changes.memory import Known
from caes_spiders.offers.changes.movements import change
from caes_spiders.schema.change import Change
from caes_spiders.text.data import load_data
from caes_spiders.text.dates import FORMS, SLASHED, month_number

PICTURE, LINK = re.compile(r"!\[[^\[\]]*\]\([^()]*\)"), re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
MARKS = re.compile(r"^(?:#+|[-*>]|\d+\.) +|\*\*|\\(?=\W)")
NUMBER = r"\d[\d.,]{0,15}"
CLOCK = re.compile(r"(?:\b|T)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b)?", re.IGNORECASE)
# A line with more than this share of its text in links leads to other pages.
TEASER_SHARE = 0.5
SHOWN_LENGTH = 2000


def passages_in(markdown: str) -> list[str]:
    """Return the lines of a page's main text, as plain text and without its teasers."""
    passages = []
    for line in PICTURE.sub("", markdown).splitlines():
        plain = MARKS.sub("", LINK.sub(r"\1", line).strip())
        if any(map(str.isalnum, plain)) and sum(map(len, LINK.findall(line))) <= TEASER_SHARE * len(plain):
            passages.append(plain)
    return passages


@cache
def counters() -> re.Pattern[str]:
    counted, ago, days = (
        "|".join(word for section in load_data("counters").values() for word in section.get(kind, ()))
        for kind in ("counted", "ago", "days")
    )
    forms = (
        rf"{NUMBER} ?[km]? (?:\w+ )?(?:{counted})\b",
        rf"\b(?:{counted})\W{{0,3}}{NUMBER}",
        rf"\b(?:{ago}|{days})\b",
    )
    return re.compile("|".join((*forms, rf"^\W*{NUMBER}$")), re.IGNORECASE)


def steady(passage: str) -> str:
    """Return a passage without its dates, times and counters."""
    for form in FORMS:
        passage = form.sub(lambda date: "" if month_number(date["month"]) else date[0], passage)
    for form in (SLASHED, CLOCK, counters()):
        passage = form.sub("", passage)
    return " ".join(passage.split())


def edits(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, Sequence[str], Sequence[str]]]:
    """Yield each stretch that differs, and has not just moved: its place, its old and its new passages."""
    before, after = list(map(steady, old)), list(map(steady, new))
    kept = {"", *set(before).intersection(after)}
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            continue
        # Where as many passages came as went, each has a place of its own.
        is_paired = end - start == new_end - new_start
        spans = [(start + n, start + n + 1, new_start + n, new_start + n + 1) for n in range(end - start)]
        for first, last, new_first, new_last in spans if is_paired else [(start, end, new_start, new_end)]:
            went = [old[n] for n in range(first, last) if before[n] not in kept]
            came = [new[n] for n in range(new_first, new_last) if after[n] not in kept]
            if went or came:
                yield f"{first - start} after {before[start - 1][:80] if start else ''}", went, came


def text_changes(last: Known, now: Known, just_before: Known | None) -> tuple[Known, list[Change]]:
    """Return the changed passages as one change. A place that differs from a moment ago is left out."""
    volatile = {*last.volatile}
    if just_before:
        volatile.update(place for place, _, _ in edits(just_before.passages or (), now.passages or ()))
    changed = [one for one in edits(last.passages or (), now.passages or ()) if one[0] not in volatile]
    old, new = (
        "\n".join(line for one in changed for line in one[side])[:SHOWN_LENGTH] or None for side in (1, 2)
    )
    return replace(now, volatile=sorted(volatile)), [change("text", now.offers[0], old, new)] * bool(changed)
