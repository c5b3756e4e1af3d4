"""How like the example's place another one is: the features that the scorer of taught fields weighs."""

import re
from collections.abc import Sequence
from itertools import takewhile
from math import log, log1p
from operator import eq

from caes_spiders.fields.asked.named.field_terms import terms_for
from caes_spiders.fields.asked.named.field_words import known_labels
from caes_spiders.fields.asked.taught.cuts import Taken, shape_of
from caes_spiders.fields.asked.taught.spans import Spans, key_of
from caes_spiders.fields.candidates import Features, flags
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.schema.taught import Place, Surroundings
from caes_spiders.schema.user_schema import Wanted

LABELLED = re.compile(r"[^\W\d][^:：]{1,24}(?:: |：|:$)")
COMPARED_FLAGS = {
    "struck": Inside.STRUCK,
    "hidden": Inside.HIDDEN,
    "link": Inside.LINK,
    "heading": Inside.HEADING,
    "furniture": FURNITURE,
}


def likeness(place: Place, there: Surroundings, taken: Taken, spans: Spans) -> Features:
    here = place.surroundings
    return {
        **label_features(here, there, spans),
        **path_features(here, there),
        **name_features(here, there, spans),
        **neighbour_features(here, there, taken.value),
        **value_features(place, taken.value, spans),
        **flags({"lead missing": not taken.lead_found, "trail missing": not taken.trail_found}),
        **flags(
            {f"{name} differs": (here.flags ^ there.flags) & bits for name, bits in COMPARED_FLAGS.items()}
        ),
    }


def label_features(here: Surroundings, there: Surroundings, spans: Spans) -> Features:
    is_same = bool(here.label) and here.label == there.label
    # Among rows that look alike, only the label tells which is which.
    crowd = "among twins" if here.twins > 1 else "alone"
    return flags({
        "same label": is_same and here.is_labelled,
        "same words before": is_same and not here.is_labelled,
        f"other label {crowd}": not is_same and here.is_labelled,
        f"other words before {crowd}": not is_same and not here.is_labelled,
        "new label": not is_same and there.is_labelled and not here.is_labelled,
        "label of a neighbour": not is_same and there.label in (*here.before[1:], *here.after),
        "label elsewhere": not is_same and here.is_labelled and here.label in spans.keys,
    })  # fmt: skip


def path_features(here: Surroundings, there: Surroundings) -> Features:
    is_unlabelled_twin = here.twins > 1 and not here.is_labelled
    return {
        "tags": shared_start(here.tags, there.tags),
        "positions": shared_start(here.positions, there.positions),
        "moved": log1p(abs(here.from_headline - there.from_headline)) / 2,
        **flags({
            "same tag": here.tags[:1] == there.tags[:1],
            "same path": here.tags == there.tags,
            "line differs": here.is_line != there.is_line,
            "same turn": is_unlabelled_twin and here.order == there.order,
            "other turn": is_unlabelled_twin and here.order != there.order,
            "later twin": here.twins == 1 and there.order > 0,
            "other side of headline": (here.from_headline < 0) != (there.from_headline < 0),
        }),
    }  # fmt: skip


def name_features(here: Surroundings, there: Surroundings, spans: Spans) -> Features:
    levels = [(set(a.split()), set(b.split())) for a, b in zip(here.names, there.names, strict=False)]
    overlaps = [len(first & second) / len(first | second) for first, second in levels[1:] if first | second]
    (own, other), look = levels[0], f"{there.tags[0]} {there.names[0]}".strip()
    is_neighbour = look in (*here.looks_before, *here.looks_after)
    return {
        "names": len(own & other) / len(own | other) if own else 0,
        "names above": sum(overlaps) / len(overlaps) if overlaps else 0.5,
        **flags({
            "own names": own and own == other and here.twins == 1,
            "own parent": here.twins == 1 and any(first and first == second for first, second in levels[1:2]),
            "names elsewhere": own and not own & other and all(name in spans.by_name for name in own),
            "names of a neighbour": own != other and is_neighbour,
            "class of a neighbour": other and not own & other and is_neighbour,
            "named otherwise": own != other and not own & other,
        }),
    }  # fmt: skip


def neighbour_features(here: Surroundings, there: Surroundings, value: str) -> Features:
    key = key_of(value)
    return {
        "texts before": overlap(here.before, there.before),
        "texts after": overlap(here.after, there.after),
        "looks before": shared_start(here.looks_before, there.looks_before),
        "looks after": shared_start(here.looks_after, there.looks_after),
        "tags before": shared_start(tags_of(here.looks_before), tags_of(there.looks_before)),
        "tags after": shared_start(tags_of(here.looks_after), tags_of(there.looks_after)),
        **flags({
            "same text after": here.after[:1] == there.after[:1],
            "text of a neighbour": key in (*here.before, *here.after) or key == "".join(here.after[:2]),
            # What stood after the value has moved up into its place, or what stood before it comes later.
            "slid forward": set(here.after[:1]) - set(here.before) & set(there.before),
            "slid back": set(here.before[:1]) - set(here.after) & set(there.after),
            "one text fewer": here.after[:1] != there.after[:1] and here.after[1:2] == there.after[:1] != (),
        }),
    }  # fmt: skip


def value_features(place: Place, value: str, spans: Spans) -> Features:
    example, (in_title, in_address) = place.text, spans.echoes(value)
    return {
        "length differs": abs(log((len(example) + 3) / (len(value) + 3))),
        "digits differ": abs(digit_share(example) - digit_share(value)),
        **flags({
            "same shape": shape_of(example) == shape_of(value),
            "same value": example == value,
            "brings a label": LABELLED.match(value) and not LABELLED.match(example),
            "in title too": place.in_title and in_title,
            "not in title": place.in_title and not in_title,
            "in address too": place.in_address and in_address,
            "not in address": place.in_address and not in_address,
        }),
    }  # fmt: skip


def example_features(name: str, place: Place) -> Features:
    """Describe a place by itself. Of several that had the value, some are likelier to be the field's own."""
    here, words, terms = place.surroundings, key_of(name), terms_for(Wanted(name))
    is_named = words in here.label or words in key_of(" ".join(here.names[:2])) or terms.kind_of(here.label)
    return flags({
        "example labelled": here.is_labelled,
        "example named": is_named,
        "example of another field": not is_named and {words, here.label} <= known_labels().keys(),
        "example cut": place.cut.trail and not place.cut.one_run and any(map(str.isalnum, place.cut.trail)),
        "example in a crowd": here.twins > 1 and not here.is_labelled,
        "example in h1": here.flags & Inside.H1,
        "example hidden": here.flags & Inside.HIDDEN,
        "example in furniture": here.flags & FURNITURE,
    }) | {"example far": log1p(abs(here.from_headline)) / 2}  # fmt: skip


def shared_start(first: Sequence[object], second: Sequence[object]) -> float:
    """Return the share of the longer one with which both begin."""
    same = sum(takewhile(bool, map(eq, first, second)))
    return same / max(len(first), len(second)) if first or second else 1.0


def overlap(first: Sequence[str], second: Sequence[str]) -> float:
    return len(set(first) & set(second)) / len(set(first)) if first else 0.0


def tags_of(looks: Sequence[str]) -> list[str]:
    return [look.partition(" ")[0] for look in looks]


def digit_share(text: str) -> float:
    return sum(map(str.isdigit, text)) / len(text)
