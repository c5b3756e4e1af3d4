"""The frontier's promises, to one worker and to several."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.crawling.frontier import Limits
from caes_spiders.crawling.frontier.job_folder import JobFolder
from caes_spiders.crawling.frontier.local import Frontier
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.schema.errors import CaesError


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


def take(frontier, count=100, ended=None):
    taken, _ = frontier.take(count, ended or {})
    return [target.url.removeprefix("http://").replace(".example", "") for target in taken]


def test_pages_come_once_by_priority_and_priorities_can_change(join):
    frontier = join()
    assert frontier.add(targets("a", [1, 2, 1], group="blog", priority=5)) == 2
    assert frontier.add(targets("a", [2, 3, 4], group="shop") + targets("b", [1], priority=3)) == 3
    assert take(frontier, 1) == ["a/1"]
    frontier.add(targets("a", [5], group="later", priority=7))
    assert take(frontier) == ["a/5", "a/2", "b/1", "a/3", "a/4"]


def test_a_site_is_passed_over_while_it_is_busy_paced_or_held(join):
    frontier = join(per_site=1)
    first = targets("a", range(3), priority=1)
    frontier.add(first + targets("b", range(3)))
    frontier.hold("b.example", 500)
    assert (take(frontier), take(frontier)) == (["a/0"], [])
    frontier.hold("a.example", 0, delay=100)
    assert take(frontier, ended={first[0].key: True}) == ["a/1"]
    # A page that its site never saw, such as a forbidden one, uses up no turn.
    assert take(frontier, ended={first[1].key: False}) == ["a/2"]
    frontier.add(targets("a", [3]))
    taken, progress = frontier.take(9, {first[2].key: True})
    assert (taken, progress.waiting, progress.lent, 0 < progress.wait <= 100) == ([], 4, 3, True)


def test_the_cap_takes_the_best_pages_and_lets_begun_ones_end(join):
    frontier = join(max_pages=2)
    frontier.add(targets("a", [1], rank=1) + targets("a", [2]) + targets("b", [1, 2], priority=1))
    (moved, _), _ = frontier.take(9, {})
    frontier.put_back(replace(moved, redirects=["http://c.example/"]))
    (again,), progress = frontier.take(9, {})
    assert (again.key, again.site, progress[:4]) == (moved.key, "c.example", (3, 0, 2, 2))
    assert frontier.over_limit() == targets("a", [1], rank=1)
    assert not frontier.has_waiting("a.example")


def test_whatever_workers_do_each_page_is_finished_once(join):
    chance, finished, frontier = random.Random(1), [], join(per_site=3)
    everything = [target for site in "abc" for target in targets(site, range(40))]
    unseen, progress = list(everything), None
    while unseen or progress.waiting or progress.lent:
        frontier.add([unseen.pop() for _ in unseen[:7]] + chance.sample(everything[len(unseen) :], 2))
        taken, progress = frontier.take(chance.randint(1, 6), {})
        for target in taken:
            if (roll := chance.random()) < 0.6:
                frontier.finish([target.key])
                finished.append(target.url)
            elif roll < 0.9:
                frontier.put_back(target)
            else:
                frontier.close()
                frontier = join(per_site=3)
                break
    assert (sorted(finished), progress.found) == (sorted(target.url for target in everything), 120)


def test_a_run_remembers_its_arguments_seeds_marks_and_gaps(join):
    first = join({"q": "a"})
    assert first.lacks_seeds()
    first.end_seeds(done=False)
    second = join({"q": "a"})
    assert second.lacks_seeds()
    second.end_seeds(done=True)
    first.add_gap("A list was lost.")
    assert (first.lacks_seeds(), second.gaps()) == (False, ["A list was lost."])
    assert [first.is_first("mark", key) for key in "aba"] == [True, False, True]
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
