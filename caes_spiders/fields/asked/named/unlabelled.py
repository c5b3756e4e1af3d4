"""Values that are known by their form and need no label, such as "£40,000 a year" under a job's title."""

import re
from collections.abc import Iterator
from itertools import islice

from caes_spiders.fields.asked.named.elements import with_rivals
from caes_spiders.fields.asked.named.extent import Line, Scope
from caes_spiders.fields.asked.named.field_terms import Terms
from caes_spiders.fields.asked.named.field_words import joined, known_labels, shape_pattern, word_set
from caes_spiders.fields.asked.named.label_values import FIELD
from caes_spiders.fields.asked.named.values import options_in
from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.contacts import emails_in, linked_contacts, phones_in
from caes_spiders.schema.user_schema import Wanted

MAX_LINE_LENGTH, MAX_MATCHES, MAX_LABEL_LENGTH = 300, 40, 30
HAS_DIGIT = re.compile(r"\d")
WITHOUT_DIGITS = ("employment", "employer", "place", "role", "venue", "email", "phone")
SEGMENT_BREAK = re.compile(r"\s[·•|/–—-]\s|[,;:()]")


def shaped_values(scope: Scope, wanted: Wanted, terms: Terms) -> Iterator[Candidate]:
    found = (
        Candidate(FIELD, value, "shape", features_of(scope, line, value, terms) | {shape: 1.0}, line.node)
        for shape, line, value in shapes_in(scope, wanted, terms)
    )
    candidates = list(islice(found, MAX_MATCHES))
    return with_rivals(candidates, [""] * len(candidates))


def shapes_in(scope: Scope, wanted: Wanted, terms: Terms) -> Iterator[tuple[str, Line, str]]:
    """Yield each value of a form that the field has, after that form's name and its line."""
    lines = [line for line in scope.lines if len(line.text) <= MAX_LINE_LENGTH]
    if wanted.type == "boolean":
        yield from (("a feature", line, said) for line in lines if (said := feature_in(line.text, terms)))
    elif wanted.options and not terms.part and not terms.concept.shapes:
        yield from (("an option", line, text) for line in lines for text in options_alone(line.text, wanted))
    for shape in terms.concept.shapes:
        for index, line in enumerate(lines):
            if shape == "employer" and scope.page.run_blocks[line.start] != scope.view.headline.block:
                continue
            if shape in WITHOUT_DIGITS or HAS_DIGIT.search(line.text):
                following = [one.text for one in lines[index + 1 : index + 3] if len(one.text) < 50]
                yield from ((f"a {shape}", line, text) for text in matches_of(shape, line, following, scope))


def matches_of(shape: str, line: Line, following: list[str], scope: Scope) -> list[str]:
    if shape in ("phone", "email"):
        found_in = emails_in if shape == "email" else lambda text: list(phones_in(text, scope.view))
        return found_in(line.text) or found_in(contacts_linked_in(scope, line))
    text = line.text
    if shape == "address" and following and shape_pattern("street").search(text):
        # The town and the postcode often have lines of their own.
        coded = [
            n
            for n, one in enumerate(following, 1)
            if shape_pattern("postcode").search(one) and ":" not in one
        ]
        if coded and not shape_pattern("postcode").search(text, len(text) // 2):
            text = ", ".join(one.rstrip(",") for one in (text, *following[: coded[0]]))
    elif shape.startswith("date") and following and shape_pattern("time").match(following[0]):
        text = f"{text}, {following[0]}"
    found = shape_pattern(shape).finditer(text)
    return [match.groupdict().get("value") or match[0].strip(" ,") for match in found]


def contacts_linked_in(scope: Scope, line: Line) -> str:
    links = scope.page.within("a", line.node, scope.outline.ends[line.node])
    own = (node for node in links if line.start <= scope.outline.starts[node] < line.stop)
    return " ; ".join(linked_contacts(scope.page.attribute(node, "href") for node in own))


def feature_in(text: str, terms: Terms) -> str | None:
    """Return "yes" where a line lists the field as in "Garden, parking", or "no" for "No parking"."""
    for segment in (
        SEGMENT_BREAK.split(text.lower()) if terms.stems.occur_in(text) and ":" not in text else ()
    ):
        words = segment.strip(" ✓✔•-.!").split()
        if terms.kind_of(" ".join(word for word in words if word not in word_set("yes", "no", "qualifiers"))):
            return "yes" if word_set("no").isdisjoint(words) else "no"
    return None


def options_alone(text: str, wanted: Wanted) -> Iterator[str]:
    """Yield the parts of a short line that are nothing but one of the enum's values."""
    for segment in SEGMENT_BREAK.split(text) if len(text) <= 100 and options_in(text, wanted.options) else ():
        words = segment.split()
        shorter = (" ".join(words[1:]), " ".join(words[:-1]))
        if options_in(segment, wanted.options) and not any(
            options_in(one, wanted.options) for one in shorter
        ):
            yield segment.strip()


def features_of(scope: Scope, line: Line, value: str, terms: Terms) -> dict[str, float]:
    """Describe a value by its share of its line, and by the label that it stands under, if any."""
    text, place = scope.text, max(line.text.find(value[:10]), 0)
    earlier = text.lines_among(line.start - 1, line.start) if line.start > scope.runs.start else ()
    before = line.text[:place].strip() or "".join(text.lines[index].text for index in earlier)
    label = SEGMENT_BREAK.split(before.rstrip(":： ")[-2 * MAX_LABEL_LENGTH :])[-1]
    is_known = joined(label) in known_labels()
    is_own = terms.kind_of(label) or (terms.pattern.search(label.lower()) and not is_known)
    is_labelled = is_known or before.endswith((":", "："))
    return scope.place_features(line.start) | flags({
        "whole line": len(value) >= len(line.text) - 2,
        "shape in a sentence": len(line.text) > len(value) + 80,
        "after its label": is_own,
        "after another label": is_labelled and not is_own,
        "in the headline": scope.page.run_blocks[line.start] == scope.view.headline.block,
    })  # fmt: skip
