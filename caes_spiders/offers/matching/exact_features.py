"""What the exact level's model is told beside the usual features: colours, whole codes and conflicts."""

from typing import Any

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix
from rapidfuzz.process import cpdist

from caes_spiders.offers.matching.groups import FIRM_DIMENSIONS
from caes_spiders.offers.matching.name_matrices import numbered
from caes_spiders.offers.matching.pairs import ABSENT, Columns, Pairs, unordered
from caes_spiders.offers.matching.product_names import Name
from caes_spiders.offers.matching.spellings import row_maxima, unit_rows
from caes_spiders.scoring.predictors import Ints
from caes_spiders.text.quantities import Quantities, amounts_differ


class ExactFeatures:
    def __init__(self, pairs: Pairs) -> None:
        names = [offer.name for offer in pairs.index.offers]
        self.pairs, self.editions = pairs, numbered(name.editions for name in names)
        self.cosines = {form: pairs.cosines_in(unit_rows(rows)) for form, rows in pairs.index.forms.items()}
        self.lags = {
            form: pairs.behind_best(likeness, pairs.sides.ravel()).reshape(2, -1)
            for form, likeness in self.cosines.items()
        }
        stated = list(map(stated_by, names))
        self.stated = {what: Statements([one[what] for one in stated]) for what in stated[0]}

    def features(self, batch: slice) -> Columns:
        sides = self.pairs.sides[:, batch]
        first, second = self.pairs.squeezed[sides]
        columns = {
            **{f"conflict in {what}": stated.conflicts(sides) for what, stated in self.stated.items()},
            "other edition": self.editions[sides[0]] != self.editions[sides[1]],
            "shared opening": cpdist(first, second, scorer=Prefix.similarity),
            "spelling likeness": cpdist(first, second, scorer=fuzz.ratio),
        }
        for form in self.cosines:
            columns |= {f"{name} in {form}": column for name, column in self.in_form(form, batch).items()}
        return columns

    def in_form(self, form: str, batch: slice) -> Columns:
        """Describe what two names do and do not share in one form."""
        rows = [self.pairs.index.forms[form][side] for side in self.pairs.sides[:, batch]]
        shared = [own.multiply(other != 0) for own, other in (rows, rows[::-1])]
        totals = np.array([own.sum(axis=1) for own in rows])
        have_form = totals.all(axis=0)
        one, other = (
            {
                "share": np.where(
                    have_form, shared[side].sum(axis=1) / np.maximum(totals[side], 1e-6), ABSENT
                ),
                "weightiest unshared": row_maxima(rows[side] - shared[side]),
                "behind best": self.lags[form][side, batch],
            }
            for side in (0, 1)
        )
        return unordered(one, other) | {
            "cosine": np.where(have_form, self.cosines[form][batch], ABSENT),
            "weightiest shared": np.maximum(*map(row_maxima, shared)),
        }


def stated_by(name: Name) -> dict[str, Quantities]:
    colour = name.traits.colour
    return {
        "size": {one: amounts for one, amounts in name.quantities.items() if one in FIRM_DIMENSIONS},
        "measures": {one: amounts for one, amounts in name.quantities.items() if one not in FIRM_DIMENSIONS},
        "colour": {"colour": tuple(colour.split())} if colour else {},
    }


class Statements:
    """What each name states. Many names state the same, so each pair of statements is judged once."""

    def __init__(self, stated: list[Quantities]) -> None:
        numbers: dict[tuple[Any, ...], int] = {}
        self.numbers = np.array(
            [numbers.setdefault(tuple(sorted(one.items())), len(numbers)) for one in stated]
        )
        self.distinct: list[Quantities] = list(map(dict, numbers))

    def conflicts(self, sides: Ints) -> Ints:
        """Return in how many dimensions each pair's names differ."""
        count, (first, second) = len(self.distinct), self.numbers[sides]
        pairs, places = np.unique(first * count + second, return_inverse=True)
        judged = [
            conflicts(self.distinct[pair // count], self.distinct[pair % count]) for pair in pairs.tolist()
        ]
        return np.array(judged, dtype=np.intp)[places]


def conflicts(first: Quantities, second: Quantities) -> int:
    shared = first.keys() & second.keys()
    return sum(amounts_differ(first[one], second[one]) for one in shared) if shared else ABSENT
