"""Average linkage: the two groups whose offers are likeliest to match join first, until none are likely."""

import heapq
from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from caes_spiders.offers.matching.groups import CHOICES, Group, Groups
from caes_spiders.scoring.predictors import Floats, Ints

# A pair that was not worth comparing counts as this much of an unlikely one, up to a limit: a large product
# has many more pairs than are compared.
UNCOMPARED_WEIGHT, MAX_UNCOMPARED_AN_OFFER, MAX_UNCOMPARED = 0.4, 8, 20
# An offer pair under this is as good as uncompared.
LEAST_PROBABILITY = 0.03
# A shop seldom lists one product twice. Each shop that two groups share lowers their score by this.
SHARED_SHOP = 0.4
# An offer that surely matches one of a few is not kept out by the others' wording: the best pair's
# probability, squared, counts at this share.
FEW_OFFERS, BEST_PAIR_SHARE = 3, 0.8
# A name fits two products alike where the second scores this share of the first.
AS_LIKELY = 0.7


class Link(NamedTuple):
    """The compared pairs between two groups."""

    pairs: int
    probability_sum: float
    best: float


class Linkage:
    def __init__(self, groups: Groups, sides: Ints, probabilities: Floats, least_score: float) -> None:
        self.groups, self.least_score = groups, least_score
        self.links: dict[Group, dict[Group, Link]] = defaultdict(dict)
        self.queue: list[tuple[float, int, Group, Group]] = []
        self.order = count()
        likely = np.flatnonzero(probabilities >= LEAST_PROBABILITY)
        firsts, seconds = sides[:, likely].tolist()
        for first, second, probability in zip(firsts, seconds, probabilities[likely].tolist(), strict=True):
            self.add(groups.of[first], groups.of[second], Link(1, probability, probability))
        for group, others in self.links.items():
            for other in others:
                if group.members[0] < other.members[0]:
                    self.propose(group, other)

    def add(self, first: Group, second: Group, link: Link) -> None:
        if known := self.links[first].get(second):
            link = Link(
                known.pairs + link.pairs,
                known.probability_sum + link.probability_sum,
                max(known.best, link.best),
            )
        if first is not second:
            self.links[first][second] = self.links[second][first] = link

    def score(self, first: Group, second: Group) -> float:
        link = self.links[first][second]
        fewer, more = sorted((len(first.members), len(second.members)))
        uncompared = min(fewer * more - link.pairs, fewer * MAX_UNCOMPARED_AN_OFFER, MAX_UNCOMPARED)
        mean = link.probability_sum / (link.pairs + UNCOMPARED_WEIGHT * uncompared)
        if fewer == 1 and more <= FEW_OFFERS:
            mean = max(mean, BEST_PAIR_SHARE * link.best**2)
        return mean - SHARED_SHOP * len(first.shops & second.shops)

    def propose(self, first: Group, second: Group) -> None:
        if (score := self.score(first, second)) >= self.least_score:
            heapq.heappush(self.queue, (-score, next(self.order), first, second))

    def run(self) -> None:
        while self.queue:
            negated, _, first, second = heapq.heappop(self.queue)
            if second not in self.links.get(first, ()):
                continue
            if self.score(first, second) < -negated:
                self.propose(first, second)
            elif not (
                first.contradicts(second) or self.is_vague(first, second) or self.is_vague(second, first)
            ):
                self.join(first, second)

    def is_vague(self, group: Group, chosen: Group) -> bool:
        """Tell whether a group leaves open a size or a colour in which it has two products to choose from."""
        if not (left_open := CHOICES & chosen.quantities.keys() - group.quantities.keys()):
            return False
        least = max(AS_LIKELY * self.score(group, chosen), self.least_score)
        return any(
            self.score(group, rival) >= least
            and chosen.differs_in_quantity(rival, left_open)
            and not group.contradicts(rival)
            for rival in self.links[group]
        )

    def join(self, first: Group, second: Group) -> None:
        kept = self.groups.join(first, second)
        gone = second if kept is first else first
        for other, link in self.links.pop(gone).items():
            del self.links[other][gone]
            if other is not kept:
                self.add(kept, other, link)
                self.propose(kept, other)
