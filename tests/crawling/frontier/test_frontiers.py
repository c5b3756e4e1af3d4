"""The frontier's promises, to one worker and to several."""

import asyncio
import random
from dataclasses import replace
from functools import wraps

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.crawling.frontier import Limits
from caes_spiders.crawling.frontier.job_folder import JobFolder
from caes_spiders.crawling.frontier.local import Frontier
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.schema.errors import CaesError


def run(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


@pytest.fixture
def join(tmp_path):
    """Return a function that gives a worker of one run."""

    def worker(arguments=None, **limits):
        frontier = Frontier(Limits(**{"per_site": 100} | limits), tmp_path / "frontier.db")
        frontier.join(arguments or {})
        return frontier

    return worker


def targets(site, numbers, **values):
    return [Target(f"http://{site}.example/{n}", **values) for n in numbers]


async def take(frontier, count=100, ended=None):
    taken, _ = await frontier.take(count, ended or {})
    return [target.url.removeprefix("http://").replace(".example", "") for target in taken]


@run
async def test_pages_come_once_by_priority_and_priorities_can_change(join):
    frontier = join()
    assert await frontier.add(targets("a", [1, 2, 1], group="blog", priority=5)) == 2
    assert await frontier.add(targets("a", [2, 3, 4], group="shop") + targets("b", [1], priority=3)) == 3
    assert await take(frontier, 1) == ["a/1"]
    await frontier.add(targets("a", [5], group="later", priority=7))
    assert await take(frontier) == ["a/5", "a/2", "b/1", "a/3", "a/4"]


@run
async def test_a_site_is_passed_over_while_it_is_busy_paced_or_held(join):
    frontier = join(per_site=1)
    first = targets("a", range(3), priority=1)
    await frontier.add(first + targets("b", range(3)))
    await frontier.hold("b.example", 500)
    assert (await take(frontier), await take(frontier)) == (["a/0"], [])
    await frontier.hold("a.example", 0, delay=100)
    assert await take(frontier, ended={first[0].key: True}) == ["a/1"]
    # A page that its site never saw, such as a forbidden one, uses up no turn.
    assert await take(frontier, ended={first[1].key: False}) == ["a/2"]
    await frontier.add(targets("a", [3]))
    taken, progress = await frontier.take(9, {first[2].key: True})
    assert (taken, progress.waiting, progress.lent, 0 < progress.wait <= 100) == ([], 4, 3, True)


@run
async def test_the_cap_takes_the_best_pages_and_lets_begun_ones_end(join):
    frontier = join(max_pages=2)
    await frontier.add(targets("a", [1], rank=1) + targets("a", [2]) + targets("b", [1, 2], priority=1))
    (moved, _), _ = await frontier.take(9, {})
    await frontier.put_back(replace(moved, redirects=["http://c.example/"]))
    (again,), progress = await frontier.take(9, {})
    assert (again.key, again.site, progress[:4]) == (moved.key, "c.example", (3, 0, 2, 2))
    assert await frontier.over_limit() == targets("a", [1], rank=1)
    assert not await frontier.has_waiting("a.example")


@run
async def test_whatever_workers_do_each_page_is_finished_once(join):
    chance, finished, frontier = random.Random(1), [], join(per_site=3)
    everything = [target for site in "abc" for target in targets(site, range(40))]
    unseen, progress = list(everything), None
    while unseen or progress.waiting or progress.lent:
        await frontier.add([unseen.pop() for _ in unseen[:7]] + chance.sample(everything[len(unseen) :], 2))
        taken, progress = await frontier.take(chance.randint(1, 6), {})
        for target in taken:
            if (roll := chance.random()) < 0.6:
                await frontier.finish([target.key])
                finished.append(target.url)
            elif roll < 0.9:
                await frontier.put_back(target)
            else:
                await frontier.close()
                frontier = join(per_site=3)
                break
    assert (sorted(finished), progress.found) == (sorted(target.url for target in everything), 120)


@run
async def test_a_run_remembers_its_arguments_seeds_marks_and_gaps(join):
    first = join({"q": "a"})
    assert await first.claim_seeds() == "yours"
    await first.end_seeds(done=False)
    second = join({"q": "a"})
    assert await second.claim_seeds() == "yours"
    await second.end_seeds(done=True)
    await first.add_gap("A list was lost.")
    assert (await first.claim_seeds(), await second.gaps()) == ("done", ["A list was lost."])
    assert [await first.is_first("mark", key) for key in "aba"] == [True, False, True]
    with pytest.raises(CaesError, match="other arguments"):
        join({"q": "b"})


def test_one_command_at_a_time_has_a_job_folder(tmp_path):
    (held := JobFolder(tmp_path)).lock()
    with pytest.raises(CaesError, match="Another crawl is using"):
        JobFolder(held.path).lock()


@given(st.text(), st.none() | st.integers(1, 10**9), st.lists(st.text()))
def test_any_target_survives_storing(url, rank, redirects):
    target = Target(url, rank, redirects=redirects)
    assert Target.from_json(target.to_json()) == target
