"""The lines that may hold a named list: under its heading, in its element, or full of its words."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from caes_spiders.fields.asked.named.elements import named_nodes
from caes_spiders.fields.asked.named.extent import Line, Scope
from caes_spiders.fields.asked.named.field_terms import COUNTED, HINT, Terms
from caes_spiders.fields.asked.named.field_words import concept_of, joined, known_labels, list_pattern
from caes_spiders.fields.candidates import Features, flags
from caes_spiders.page import FURNITURE, Inside

MAX_LABEL_LENGTH, MAX_LINES, MAX_SECTIONS = 70, 250, 8
# Lines with the list's words may have so many others between them.
MAX_GAP, LEAST_FITTING = 3, 2
# "Step 2" is an item's heading, and not the list's.
LATER_ITEM = re.compile(r"\D{1,12}(?:[2-9]|\d\d)\W{0,2}")
HAS_VALUE = re.compile(r"[:：] ?[^\s(]")
TRIMMINGS = re.compile(r"\([^)]*\)|[^\w\s'’&-]|\d")


class Section(NamedTuple):
    source: str
    lines: range
    """Indexes among the page's lines."""
    features: Features


def sections_for(scope: Scope, terms: Terms, fitting: set[int]) -> Iterator[Section]:
    """`fitting` are the lines that have the list's typical words."""
    yield from headed_sections(scope, terms)
    named = [(node, fit) for node, fit in named_nodes(scope, terms).items() if scope.text.lines_in(node)]
    yield from islice(named_sections(scope, named), 3 * MAX_SECTIONS)
    yield from fitting_sections(scope, fitting)


def line_indexes(scope: Scope) -> range:
    return scope.text.lines_among(scope.runs.start, scope.runs.stop)


def bare(text: str) -> str:
    return TRIMMINGS.sub(" ", text).strip().lower()


def is_heading(scope: Scope, line: Line) -> bool:
    """Tell whether a line stands out as a heading does, by its tag, its stress or its colon."""
    marks = (scope.outline.flags[scope.outline.run_nodes[run]] for run in (line.start, line.stop - 1))
    is_marked = all(mark & (Inside.HEADING | Inside.EMPHASIS) for mark in marks)
    return len(line.text) <= MAX_LABEL_LENGTH and (is_marked or line.text.endswith((":", "：")))


def headed_sections(scope: Scope, terms: Terms) -> Iterator[Section]:
    lines, indexes, found = scope.text.lines, line_indexes(scope), []
    short = [line.text if len(line.text) <= MAX_LABEL_LENGTH else "" for line in scope.lines]
    for index in (indexes[place] for place in terms.stems.holders(short)):
        line, text = lines[index], bare(lines[index].text)
        mention = next(
            (one for one in terms.pattern.finditer(text) if not text[: one.start()][-1:].isalpha()), None
        )
        if mention is None or (kind := terms.kind_of(mention[0])) in (HINT, COUNTED):
            continue
        if LATER_ITEM.fullmatch(line.text) or HAS_VALUE.search(line.text):
            continue
        is_whole, stands_out = mention[0] == text, is_heading(scope, line)
        if is_whole or stands_out or (not mention.start() and len(text) < 40):
            inside = scope.outline.flags[scope.outline.run_nodes[line.start]]
            features = flags({
                f"{kind} above": True,
                "whole label" if is_whole else "label within" if mention.start() else "label opens": True,
                "label stands out": stands_out,
                "label in link": inside & Inside.LINK,
                "label in control": inside & Inside.CONTROL,
                "label in furniture": inside & FURNITURE,
                "label with number": any(map(str.isdigit, line.text)),
            })  # fmt: skip
            found.append((is_whole + stands_out - bool(inside & (Inside.LINK | FURNITURE)), index, features))
    for _, index, features in sorted(found, key=lambda one: -one[0])[:MAX_SECTIONS]:
        for turn, (stop, cause) in enumerate(section_ends(scope, index, terms)):
            yield Section("heading", range(index + 1, stop), features | {cause: 1.0, "ends passed": turn})


@cache
def section_labels() -> dict[str, str]:
    """Return the labels that open a section, each with its field's key."""
    concepts = ((label, concept_of(keys[0])) for label, keys in known_labels().items())
    return {label: concept.key for label, concept in concepts if concept.list}


def opens_other_section(scope: Scope, line: Line, terms: Terms) -> bool:
    if len(line.text) > MAX_LABEL_LENGTH:
        return False
    words = bare(line.text).split()
    sizes = range(len(words), 0, -1) if is_heading(scope, line) else [len(words)]
    labels = (joined(" ".join(words[:size])) for size in sizes)
    label = next((one for one in labels if one in section_labels()), None)
    return label is not None and not terms.kind_of(label)


def section_ends(scope: Scope, label: int, terms: Terms) -> Iterator[tuple[int, str]]:
    """Yield the lines before which a section may end, with the cause. Another list's heading is the last."""
    lines, outline = scope.text.lines, scope.outline
    own, limit = lines[label], min(label + MAX_LINES, line_indexes(scope).stop)
    rank = outline.tags[own.node] if outline.flags[own.node] & Inside.HEADING else "h9"
    holders = (scope.text.lines_in(node).stop for node in (own.node, *scope.page.ancestors(own.node)))
    closings = list(islice(dict.fromkeys(stop for stop in holders if stop > label + 1), 3))
    first_list = list_around(scope, label + 1) if label + 1 < limit else range(0)
    causes: set[str] = set()
    for index in range(label + 2, limit + 1):
        line = lines[min(index, len(lines) - 1)]
        is_tagged = len(outline.tags[line.node]) == 2 and outline.flags[line.node] & Inside.HEADING
        if index == limit or opens_other_section(scope, line, terms):
            yield index, "ends with page" if index == limit else "ends at other list"
            return
        if index in closings:
            yield index, "ends with element"
            if index == closings[-1]:
                return
        elif index == first_list.stop and len(first_list) > 1 and not is_tagged:
            yield index, "ends with list"
        elif is_heading(scope, line) or is_tagged:
            is_peer = outline.tags[line.node] <= rank if is_tagged else rank == "h9"
            if (cause := "ends at like heading" if is_peer else "ends at lesser heading") not in causes:
                causes.add(cause)
                yield index, cause


def named_sections(scope: Scope, named: list[tuple[int, tuple[str, str]]]) -> Iterator[Section]:
    """Yield each named element's lines. Like elements that follow each other are one list, or its items."""
    groups: list[tuple[int, range, tuple[str, str], int]] = []
    latest: dict[int, int] = {}
    for node, fit in named:
        lines, place = scope.text.lines_in(node), latest.get(path := scope.page.tag_paths[node])
        if place is not None and lines.start - groups[place][1].stop <= MAX_GAP and groups[place][2] == fit:
            groups[place] = (node, range(groups[place][1].start, lines.stop), fit, groups[place][3] + 1)
        else:
            latest[path] = len(groups)
            groups.append((node, lines, fit, 1))
    for _, lines, (how, kind), count in sorted(groups, key=lambda group: len(group[1]) < 2):
        if len(lines) <= MAX_LINES:
            yield Section(
                "element", lines, flags({how: True, f"{kind} as class": True, "repeated": count > 1})
            )


def fitting_lines(scope: Scope, terms: Terms) -> set[int]:
    if not terms.concept.item:
        return set()
    pattern, lines = list_pattern(terms.concept.item), scope.text.lines
    return {index for index in line_indexes(scope) if pattern.search(lines[index].text[:200].lower())}


def fitting_sections(scope: Scope, fitting: set[int]) -> Iterator[Section]:
    """Yield the longest stretches of fitting lines, each widened to the lists in which it begins and ends."""
    stretches: list[list[int]] = []
    for index in sorted(fitting):
        if not stretches or index - stretches[-1][-1] > MAX_GAP + 1:
            stretches.append([])
        stretches[-1].append(index)
    for stretch in sorted(stretches, key=len, reverse=True)[:3]:
        first, last = (list_around(scope, index) for index in (stretch[0], stretch[-1]))
        if len(stretch) >= LEAST_FITTING and last.stop - first.start <= MAX_LINES:
            yield Section("words", range(first.start, last.stop), {})


def list_around(scope: Scope, index: int) -> range:
    node = scope.text.lines[index].node
    lists = (
        one
        for one in islice(scope.page.ancestors(node), 4)
        if scope.outline.tags[one] in ("ul", "ol", "tbody")
    )
    return next(map(scope.text.lines_in, lists), range(index, index + 1))
