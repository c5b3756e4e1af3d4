"""Values that a page shows by a label: after it on its line, in the element beside it, or counting it."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from caes_spiders.fields.asked.named.beside import line_end, value_beside
from caes_spiders.fields.asked.named.extent import Scope
from caes_spiders.fields.asked.named.field_terms import COUNTED, HINT, SYNONYM, Terms, time_span
from caes_spiders.fields.asked.named.field_words import expression_for, word_set
from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.page import Inside, Page
from caes_spiders.page.outline import folded
from caes_spiders.text.data import phrase_pattern
from caes_spiders.text.words import FIRST_UNSPACED

FIELD = "value"
MAX_MENTIONS, MAX_VALUE_LENGTH = 100, 400
# What ends the clause before a label, and the value after it.
CLAUSE_END = re.compile(r".*(?:[.,;!|•·(✓✔–—]|\s-)\s*", re.DOTALL)
VALUE_END = re.compile(r" [|•·] |(?<=[^\W\d]{4})\.(?: (?=[^\W\da-z])|$)|[,;.] (?=[^\W\d][^:,;.]{1,25}: )")
COLON = re.compile(r"[:：#]|[-–—](?= )")
# A unit in brackets may follow a label.
AFTER_LABEL = re.compile(rf"\.?\s*(?:\([^)]{{1,12}}\)|\*)?\s*(?:{COLON.pattern})?\s*")
BRACKETED, BARE = re.compile(r"\.?\s*\(([^)]{1,12})\)"), re.compile(r"[\d.,]+")
QUALIFIER = re.compile(r"[^\W\d]+")
# More words of the label, as in "Salary range:".
CONTINUATION = re.compile(r" ?((?:[^\W\d]+[ /&]{0,3}){1,3})(?=[:：]|$)")
CLAUSE_LENGTH, MAX_TERM_LENGTH, SHORT_LINE = 60, 60, 80


def labelled_values(scope: Scope, terms: Terms, *, counts: bool) -> Iterator[Candidate]:
    """Yield what follows each mention of a term and, if the field `counts` things, the number before it."""
    text, outline = scope.text, scope.outline
    for mention in islice(mentions_in(scope, terms), MAX_MENTIONS):
        first, last = text.run_at(mention.start()), text.run_at(mention.end() - 1)
        kind = terms.kind_of(mention[0]) or SYNONYM
        place = scope.place_features(first) | {kind: 1.0}
        if counts and kind != HINT and (count := count_before(scope, mention)):
            yield Candidate(FIELD, count[0], "count", place | count[1], outline.run_nodes[last])
        if kind == COUNTED:
            continue
        before = text.lower_runs[first][: mention.start() - text.offsets[first]]
        rest = outline.runs[last][mention.end() - text.offsets[last] :]
        value, features = value_after(scope, last, rest, terms, mention[0])
        if terms.unit and BARE.fullmatch(value) and (unit := BRACKETED.match(rest)):
            value = f"{value} {unit[1]}"
        if any(map(str.isalnum, value)) and len(value) <= MAX_VALUE_LENGTH and terms.allows(kind, value):
            features |= place | clause_features(before, terms, is_hint=kind == HINT)
            yield Candidate(FIELD, value, "label", features, outline.run_nodes[last])


def mentions_in(scope: Scope, terms: Terms) -> Iterator[re.Match[str]]:
    """Yield the terms that begin a word. They may overlap, as the two in "estimated delivery time" do."""
    text, offsets = scope.text.lower, scope.text.offsets
    for index in terms.stems.holders(scope.outline.runs[scope.runs.start : scope.runs.stop]):
        start, stop = offsets[scope.runs.start + index], offsets[scope.runs.start + index + 1]
        while (found := terms.pattern.search(text, start, stop + MAX_TERM_LENGTH)) and found.start() < stop:
            start = found.start() + 1
            if not text[found.start() - 1 : found.start()].isalpha() or found[0] >= FIRST_UNSPACED:
                yield found


def is_neutral(words: str, terms: Terms, *lists: str) -> bool:
    """Tell whether words beside a term leave its meaning: "estimated delivery", but not "shipping weight"."""
    neutral = word_set("qualifiers", "subjects", *lists)
    return all(word in neutral or word in terms.context for word in QUALIFIER.findall(words.lower()))


def clause_features(before: str, terms: Terms, *, is_hint: bool) -> Features:
    clause = CLAUSE_END.sub("", before[-CLAUSE_LENGTH:], 1)
    is_narrowed = not (
        is_neutral(clause, terms) or terms.kind_of(clause) or clause.strip() in word_set("counting")
    )
    return flags({
        "narrowed": is_narrowed and not is_hint,
        "hint in a sentence": is_narrowed and is_hint,
        "after a number": clause.strip()[-1:].isdigit(),
    })  # fmt: skip


@cache
def count_pattern() -> re.Pattern[str]:
    number = r"\d{1,3}(?:[.,]\d{1,3})*(?: ?[½k])?"
    counted = rf"{number}(?: ?{expression_for('until')} ?{number})?\+?|{expression_for('numerals')}"
    return re.compile(rf"(?<![\w.,/$€£:-])({counted}|\d{{4,9}})[\s-]{{0,2}}([^\W\d]{{3,10}} )?$")


def count_before(scope: Scope, mention: re.Match[str]) -> tuple[str, Features] | None:
    """Return the 3 of "3 beds" or "3 double bedrooms", and how surely the two belong together."""
    text, outline = scope.text, scope.outline
    found = count_pattern().search(
        text.lower, max(mention.start() - 40, text.offsets[scope.runs.start]), mention.start()
    )
    if found is None:
        return None
    first, last = text.run_at(found.start()), text.run_at(mention.end() - 1)
    holder = scope.page.common_ancestor(outline.run_nodes[first], outline.run_nodes[last])
    is_pair = outline.starts[holder] >= first and outline.stops[holder] == last + 1
    line = text.lines[text.lines_among(last, last + 1).start]
    return found[1], flags({
        "one run": first == last,
        "pair": is_pair and first != last,
        "apart": not is_pair and scope.page.run_blocks[first] != scope.page.run_blocks[last],
        "word between": found[2],
        "count before a colon": text.lower[mention.end() : mention.end() + 2].strip()[:1] == ":",
        "count after a colon": text.lower[max(found.start() - 2, 0) : found.start()].strip()[-1:] == ":",
        "count in a sentence": len(line.text) > SHORT_LINE,
    })  # fmt: skip


def value_after(scope: Scope, run: int, rest: str, terms: Terms, term: str) -> tuple[str, Features]:
    """Return the value of a label that ends in this run, before its `rest`, and how it follows the label."""
    page = scope.page
    if (more := CONTINUATION.match(rest.rstrip())) and is_neutral(more[1], terms, "fillers"):
        term, rest = f"{term} {more[1]}".strip(), rest[more.end() :]
    line = folded(rest + "".join(page.outline.runs[run + 1 : min(line_end(page, run), scope.runs.stop)]))
    value = AFTER_LABEL.sub("", line, 1)
    has_colon = bool(COLON.search(line.removesuffix(value)))
    if not value:
        beside = value_beside(page, run, has_colon=has_colon) if run + 1 < scope.runs.stop else ""
        return beside, flags({"beside": True, "with colon": has_colon} | row_features(page, run))
    value = VALUE_END.split(value, 1)[0].strip(" ,;|")
    if has_colon:
        return value, {"colon": 1.0}
    is_led = term.rpartition(" ")[2] in word_set("prepositions")
    if not any(map(str.isalnum, AFTER_LABEL.sub("", rest, 1))):
        if opens_line(page, run) or is_pair(page, run):
            return value, {"own element": 1.0}
        return value, {"after a preposition" if is_led else "in a sentence": 1.0}
    if not (link := linking_words().match(value)):
        is_short = len(line) <= SHORT_LINE and (value[:1].isupper() or any(map(str.isdigit, value)))
        return (value, {"after a preposition" if is_led else "run on": 1.0}) if is_short else ("", {})
    span = time_span().match(value, link.end())
    features = flags({"linked time" if span else "linked": True, "short line": len(line) <= SHORT_LINE})
    return span[0] if span else value[link.end() :], features


def is_pair(page: Page, run: int) -> bool:
    """Tell whether a label opens an element that holds little else than its value."""
    outline = page.outline
    if run + 1 >= len(outline.runs):
        return False
    holder = page.common_ancestor(outline.run_nodes[run], outline.run_nodes[run + 1])
    return outline.starts[holder] == run and outline.stops[holder] - run <= 4


def row_features(page: Page, run: int) -> dict[str, object]:
    outline, node = page.outline, page.blocks[page.run_blocks[run]].node
    following = outline.run_nodes[min(run + 1, len(outline.runs) - 1)]
    return {
        "row": is_pair(page, run) or outline.tags[node] in ("dt", "th", "td"),
        "under heading": outline.flags[node] & Inside.HEADING,
        "two links": outline.flags[outline.run_nodes[run]] & outline.flags[following] & Inside.LINK,
    }


@cache
def linking_words() -> re.Pattern[str]:
    return re.compile(
        rf"(?:{phrase_pattern('fields', 'links').pattern}\.? ){{0,4}}(?=[$€£]?\d)", re.IGNORECASE
    )


def opens_line(page: Page, run: int) -> bool:
    return run == page.blocks[page.run_blocks[run]].start or run in page.broken_runs
