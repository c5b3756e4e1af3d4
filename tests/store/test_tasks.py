from caes_spiders.crawling.cluster.supervisor import MAX_ATTEMPTS, Supervisor
from caes_spiders.store import runs, tasks


def planned(connection, *sites):
    run_id = runs.start_run(connection, None, "kettles", {"shared": True})
    tasks.add_planning(connection, run_id)
    tasks.finish(connection, tasks.claim(connection, 60, tasks.t.tasks.c.run_id == run_id), {})
    tasks.add_tasks(connection, run_id, [{site: ["seed"]} for site in sites], {})
    return run_id


def test_no_two_tasks_are_at_one_site_even_in_different_runs(database):
    with database.write() as connection:
        planned(connection, "a.test")
        planned(connection, "a.test", "b.test")
        first, second, third = (tasks.claim(connection, 60) for _ in range(3))
        assert (first.sites, second.sites, third) == (["a.test"], ["b.test"], None)
        tasks.finish(connection, first, {})
        assert tasks.claim(connection, 60).sites == ["a.test"]


def test_a_worker_whose_lease_ran_out_can_change_nothing(database):
    with database.write() as connection:
        planned(connection, "a.test")
        late, heir = tasks.claim(connection, -1), tasks.claim(connection, 60)
        assert (late.id, tasks.renew(connection, heir, 60)) == (heir.id, True)
        refused = (
            tasks.renew(connection, late, 60),
            tasks.grant(connection, late, 9),
            tasks.finish(connection, late, {}),
        )
        assert not any(refused)


def test_a_task_that_keeps_losing_its_worker_is_given_up_and_the_run_says_so(database):
    with database.write() as connection:
        run_id = planned(connection, "a.test")
        for _ in range(MAX_ATTEMPTS + 1):
            task = tasks.claim(connection, -1)
    assert Supervisor(database, 60).work_on(task, task.recipe) == "failed"
    with database.read() as connection:
        run = runs.read_run(connection, run_id)
    assert (run["status"], run["failure"]) == (
        "failed",
        "The crawl of a.test was given up: its workers died.",
    )


def test_a_run_s_coverage_is_the_sum_of_its_tasks(database):
    passed = [{"reason": "excluded", "count": 2, "example": "http://a.test/tag"}]
    with database.write() as connection:
        run_id = planned(connection, "a.test", "b.test")
        for found in (3, 4):
            coverage = {"unit": "products", "found": found, "expected": 5, "passed_over": passed}
            tasks.finish(connection, tasks.claim(connection, 60), {}, found=found, coverage=coverage)
        run = runs.read_run(connection, run_id)
    assert run["found"] == 7
    assert run["coverage"] == coverage | {
        "found": 7,
        "expected": 10,
        "passed_over": [passed[0] | {"count": 4}],
    }
