import random
from statistics import pstdev

import numpy as np
import pytest

from caes_spiders import Profile
from caes_spiders.extraction.stages import locate
from caes_spiders.fields.records.regions import Region
from caes_spiders.fields.records.totals import Totals
from caes_spiders.page import Page


@pytest.mark.parametrize("seed", range(20))
def test_whole_arrays_give_what_each_region_gives_by_itself(seed):
    chance = random.Random(seed)
    page = Page("".join(f"<p>{'word ' * chance.randint(1, 30)}</p>" for _ in range(30)))
    nodes, lengths = page.nodes("p"), page.measures.lengths
    chosen = [sorted(chance.sample(range(30), chance.randint(2, 12))) for _ in range(chance.randint(1, 6))]
    regions = [Region("path", [(nodes[n], nodes[n] + 1) for n in blocks], 1.0) for blocks in chosen]
    totals = Totals(page, locate(page, Profile()).content, np.zeros(30, bool), regions)
    own, by_region = totals.by_record["length"], [lengths[blocks].tolist() for blocks in chosen]
    assert totals.middle(own).tolist() == [sorted(one)[len(one) // 2] for one in by_region]
    assert totals.beyond_largest(own).tolist() == [sum(one) - max(one) for one in by_region]
    assert totals.spread(own).tolist() == pytest.approx(list(map(pstdev, by_region)))
    shared = [[sum(lengths[block] for block in set(one) & set(other)) for one in chosen] for other in chosen]
    assert totals.overlaps(lengths).tolist() == shared
