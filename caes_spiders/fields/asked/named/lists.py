"""The lists that a field may be. Each way to cut a section into items is a candidate."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice
from math import log, log1p, sqrt
from typing import NamedTuple

from caes_spiders.fields.asked.named.elements import fit_of
from caes_spiders.fields.asked.named.extent import Scope
from caes_spiders.fields.asked.named.field_terms import Terms
from caes_spiders.fields.asked.named.field_words import expression_for, list_pattern
from caes_spiders.fields.asked.named.sections import Section, fitting_lines, is_heading, sections_for
from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.text.data import load_data

FIELD, DAYS = "list", "weekdays"
ITEM_LEVELS, MAX_FAMILIES = 5, 4
DOUBTS = frozenset({"of the subject", "of another", "of no owner", "one stated", "stated in brief"})
LEAST_FITTING = 0.2
LIST_TAGS = ("ul", "ol", "dl", "table", "tbody")
# A list's own weights are this much freer to move than the shared ones, which must serve any other list.
OWN_SCALE = 4
BULLETS = " \u200b▢☐□•·*-–—✓✔►▪"
# Days are joined by short words, as in "Monday to Friday".
MORE_THAN_DAYS = re.compile(r"\d|\w{4}")
SHARES = {
    "in list": Inside.LIST, "in link": Inside.LINK, "hidden": Inside.HIDDEN, "in furniture": FURNITURE,
    "in control": Inside.CONTROL, "in table": Inside.TABLE, "in aside": Inside.ASIDE,
}  # fmt: skip


class Item(NamedTuple):
    text: str
    node: int = 0
    lines: range = range(0)


Lists = dict[Candidate, list[Item]]


def list_candidates(
    scope: Scope | None, terms: Terms, stated: Iterable[tuple[str, Features, list[str]]]
) -> Lists:
    """Return the lists that the page shows, and those that it states, which have a source and features."""
    found: Lists = {}
    for source, features, texts in stated:
        if items := [Item(clean) for text in texts if (clean := cleaned(text))]:
            # Some markup gives only the names of ingredients, or only the headings of steps.
            fits = (
                mean(fits_words(item.text, terms.concept.item) for item in items) if terms.concept.item else 1
            )
            marks = flags({"one stated": not items[1:], "stated in brief": fits < LEAST_FITTING})
            found[candidate_of(source, items, features | marks)] = items
    # The subject's own list in the markup leaves no doubt, and what the page shows takes long to weigh.
    is_stated = any(
        one.source == "markup" and one.features.keys() & DOUBTS == {"of the subject"} for one in found
    )
    found.update(shown_lists(scope, terms) if scope and not is_stated else ())
    # A list with typical words is common enough to have weights of its own, on top of those that all share.
    for candidate in (one for one, items in found.items() if terms.concept.item and items[0].node):
        own = {candidate.source: 1.0, "any": 1.0, **candidate.features}
        candidate.features |= {
            f"{terms.concept.key}: {name}": OWN_SCALE * value for name, value in own.items()
        }
    return found


def candidate_of(source: str, items: Sequence[Item], features: Features) -> Candidate:
    return Candidate(FIELD, "\n".join(item.text for item in items), source, features, items[0].node or None)


def shown_lists(scope: Scope, terms: Terms) -> Iterator[tuple[Candidate, list[Item]]]:
    fitting = fitting_lines(scope, terms)
    described: dict[tuple[Item, ...], Features] = {}
    for section in sections_for(scope, terms, fitting):
        for way, items in cuts_of(scope, section.lines, terms):
            if (key := tuple(items)) not in described:
                described[key] = text_features(items, terms) | place_features(scope, items, terms, fitting)
            features = (
                described[key] | section.features | section_features(scope, section, items) | {way: 1.0}
            )
            yield candidate_of(section.source, items, features), items


@cache
def numbering() -> re.Pattern[str]:
    step = expression_for("step")
    return re.compile(
        rf"(?:{step} ?\d\d?(?: ?(?:/|of) ?\d\d?)?[.:)]?|\d\d?(?:[.)](?!\d)|\.? {step}\b))\s*", re.IGNORECASE
    )


def cleaned(text: str) -> str:
    """Return an item without its bullet or its number."""
    text = text.lstrip(BULLETS)
    return text[number.end() :].lstrip(BULLETS) if (number := numbering().match(text)) else text


def cuts_of(scope: Scope, lines: range, terms: Terms) -> Iterator[tuple[str, list[Item]]]:
    """Yield the ways to cut lines into items: by list item, by a family of like elements, or line by line."""
    text, outline, page = scope.text, scope.outline, scope.page
    families: dict[object, dict[int, range]] = defaultdict(dict)
    for index in lines:
        node, is_listed = text.lines[index].node, False
        for holder in (node, *islice(page.ancestors(node), ITEM_LEVELS - 1)):
            own = text.lines_in(holder)
            if own.start < lines.start or own.stop > lines.stop:
                break
            if outline.tags[holder] == "li" and not is_listed:
                families["li"][holder], is_listed = own, True
            if not outline.flags[holder] & Inside.HEADING and outline.tags[holder] not in LIST_TAGS:
                families[page.tag_paths[holder], page.looks[holder]][holder] = own
    # An item that holds a list is that list's heading.
    listed = families.pop("li", {})
    listed = {
        node: own for node, own in listed.items() if not page.within("li", node + 1, outline.ends[node])
    }
    sizes = {
        key: min(len(nodes), 3) * sum(len(text.lines[index].text) for own in nodes.values() for index in own)
        for key, nodes in families.items()
        if len(nodes) > 1 or len(page.blocks_of(min(nodes))) == 1
    }
    cuts = [("cut by list", listed)] + [
        ("cut by family", families[key]) for key in sorted(sizes, key=lambda key: -sizes[key])[:MAX_FAMILIES]
    ]
    ways = [
        (way, [one for node, own in nodes.items() for one in items_of(scope, node, own)])
        for way, nodes in cuts
    ]
    plain = (index for index in lines if not is_heading(scope, text.lines[index]))
    ways.append(
        ("cut by line", [Item(text.lines[n].text, text.lines[n].node, range(n, n + 1)) for n in plain])
    )
    seen = set()
    for way, items in ways:
        items = list(with_hours(scope, items)) if terms.concept.item == DAYS else items
        items = [item._replace(text=cleaned(item.text)) for item in items]
        items = [item for item in items if is_item(item.text, terms)]
        if items and (key := tuple(item.text for item in items)) not in seen:
            seen.add(key)
            yield way, items


def items_of(scope: Scope, node: int, own: range) -> list[Item]:
    """Return an element as one item or, where it is a paragraph with line breaks, as one for each line."""
    lines = scope.text.lines
    if scope.outline.tags[node] != "li" and all(lines[index].node == node for index in own):
        plain = (index for index in own if len(own) == 1 or not is_heading(scope, lines[index]))
        return [Item(lines[index].text, node, range(index, index + 1)) for index in plain]
    texts = [lines[index].text for index in own]
    # A step's number often has a line of its own, before its sentences.
    is_numbered = texts[0].isdecimal() and len(texts) > 1 and texts[-1].endswith((".", "!"))
    return [Item(" ".join(dict.fromkeys(texts[is_numbered:])), node, own)]


def with_hours(scope: Scope, items: Iterable[Item]) -> Iterator[Item]:
    """Yield the items. One that only names days, as a cell does, takes the next line for its hours."""
    lines, taken = scope.text.lines, 0
    for item in (one for one in items if one.lines.start >= taken):
        rest, days = list_pattern(DAYS).subn("", item.text.lower())
        if days and not MORE_THAN_DAYS.search(rest) and item.lines.stop < len(lines):
            taken = item.lines.stop + 1
            yield Item(f"{item.text} {lines[taken - 1].text}", item.node, range(item.lines.start, taken))
        else:
            yield item


def is_item(text: str, terms: Terms) -> bool:
    is_subheading = text.endswith((":", "：")) and len(text) < 50
    return any(map(str.isalpha, text)) and not is_subheading and not (len(text) < 30 and terms.kind_of(text))


@lru_cache(maxsize=1024)
def fits_words(text: str, key: str) -> bool:
    return list_pattern(key).search(text[:200].lower()) is not None


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0


def text_features(items: Sequence[Item], terms: Terms) -> Features:
    texts = [item.text for item in items]
    lengths = [log(len(text)) for text in texts]
    mean_length = mean(lengths)
    features = {
        "items": log(len(texts)),
        "one item": float(len(texts) == 1),
        "many items": max(log(len(texts) / 20), 0),
        "length": mean_length - 4,
        "length spread": sqrt(mean((one - mean_length) ** 2 for one in lengths)),
        "tiny": mean(len(text) < 12 for text in texts),
        "long": mean(len(text) > 120 for text in texts),
        "huge": mean(len(text) > 600 for text in texts),
        "sentences": mean(text.endswith((".", "!", "。")) for text in texts),
        "questions": mean("?" in text for text in texts),
        "labelled": mean(":" in text[:30] for text in texts),
        "opens with number": mean(text[0].isnumeric() for text in texts),
        "has number": mean(any(map(str.isnumeric, text)) for text in texts),
        "repeats": 1 - len(set(texts)) / len(texts),
    }
    for key in item_lists() if terms.concept.item else ():
        fits = [fits_words(text, key) for text in texts]
        features["fitting" if key == terms.concept.item else f"with {key}"] = mean(fits)
        features |= {"first fits": fits[0], "last fits": fits[-1]} if key == terms.concept.item else {}
    return features


@cache
def item_lists() -> list[str]:
    return [facts["item"] for facts in load_data("concepts")["concepts"].values() if "item" in facts]


def place_features(scope: Scope, items: Sequence[Item], terms: Terms, fitting: set[int]) -> Features:
    page, outline, lines = scope.page, scope.outline, scope.text.lines
    firsts = [lines[item.lines.start] for item in items]
    marks = [outline.flags[outline.run_nodes[line.start]] for line in firsts]
    taken = {index for item in items for index in item.lines}
    span = range(items[0].lines.start, items[-1].lines.stop)
    holders = (items[0].node, *islice(page.ancestors(items[0].node), 5))
    named = [level for level, node in enumerate(holders) if fit_of(scope.text.names[node], terms)]
    # The like elements right before and after the list, which it would have cut off.
    paths = {page.tag_paths[line.node] for line in firsts}
    beside = [
        index
        for index in (span.start - 2, span.start - 1, span.stop, span.stop + 1)
        if 0 <= index < len(lines)
    ]
    near = [index for index in fitting if span.start - 10 <= index < span.stop + 10]
    return {
        **{name: mean(bool(mark & bits) for mark in marks) for name, bits in SHARES.items()},
        "content": mean(scope.view.content.scores[page.run_blocks[line.start]] for line in firsts),
        "late": firsts[0].start / len(outline.runs),
        "ordered": mean(outline.tags[outline.parents[item.node]] == "ol" for item in items),
        "numbered": mean(
            numbering().match(line.text) is not None or line.text.isdecimal() for line in firsts
        ),
        "stand out": mean(is_heading(scope, line) for line in firsts),
        "paths": log(len(paths)),
        "lines an item": log(len(taken) / len(items)),
        "gaps": 1 - len(taken) / max(len(span), 1),
        "like lines beside": mean([page.tag_paths[lines[index].node] in paths for index in beside]),
        "of the fitting nearby": len(taken.intersection(near)) / len(near) if near else 0,
        "of all fitting": len(taken & fitting) / len(fitting) if fitting else 0,
        **flags({"items named": 0 in named, "holder named": set(named) - {0}}),
    }


def section_features(scope: Scope, section: Section, items: Sequence[Item]) -> Features:
    length = sum(len(scope.text.lines[index].text) for index in section.lines)
    return {
        "share of section": min(sum(len(item.text) for item in items) / length, 1),
        "lines skipped": log1p(max(items[0].lines.start - section.lines.start, 0)),
    }
