"""The whole loop: crawl, teach, and see later crawls change."""

from contextlib import closing

import pytest

from caes_spiders import extract
from caes_spiders.store.database import Database
from tests.support import pages
from tests.support.commands import caes, caes_json, crawl
from tests.support.stored import store_run


def test_consistent_ratings_change_the_choice_and_can_be_taken_back(serve, tmp_path):
    def chosen():
        return crawl(urls=shop.urls("/9"), **own).items[0]["extractors"]

    def rate(verdicts, count):
        for n in range(count):
            for extractor, verdict in verdicts.items():
                assert caes("rate", f"{shop.url}/{n}", extractor, verdict).exit_code == 0

    (tmp_path / "mine.py").write_text("def shout(page, result):\n    return result.title.upper()\n")
    own = {"CAES_EXTRACTORS": '{"shout": "mine.shout"}', "env": {"PYTHONPATH": str(tmp_path)}}
    shop = serve({f"/{n}": pages.product(f"Kettle K{n}") for n in range(10)})
    first = crawl(urls=shop.urls(), **own).items[-1]
    assert first["extras"] == {"shout": first["title"].upper()}
    usual, verdicts = chosen(), {"media": "bad", "summary": "good", "shout": "good"}
    rate(verdicts, 1)
    assert set(chosen()) == set(usual)
    rate(verdicts, 8)
    learned = chosen()
    assert set(learned) == set(usual) - {"media"} | {"summary"}
    assert learned.index("shout") < learned.index("differential")
    rate(dict.fromkeys(verdicts, "clear"), 8)
    assert (chosen(), caes_json("rates")["product"]["media"]) == (usual, 0.6)


def manual(n):
    return pages.article(f"Lesson {n}", f"Step {n} follows.").replace(
        "entry-content", "handbook-chapter"
    ), f"https://school.example/lessons/{n}"


@pytest.fixture
def lessons():
    with closing(Database()) as database:
        store_run(database, {url: html for html, url in map(manual, range(6))})


@pytest.mark.usefixtures("lessons")
def test_training_learns_corrections_spares_other_pages_and_can_be_undone():
    others = [pages.product(), pages.product_list([1, 2, 3]), pages.review("Orla K2")]
    before = [extract(html, "https://shop.example/a").page_type for html in others]
    assert "nothing to learn" in caes("train").output
    for n in range(5):
        caes("label", manual(n)[1], "--type", "forum", "--topic", "books")
    assert caes_json("train") == [
        {"kind": kind, "labels": 5, "before": 0, "after": 1, "adopted": True}
        for kind in ("page_type", "topic")
    ]
    unseen = extract(*manual(77))
    assert (unseen.page_type, unseen.topic) == ("forum", "books")
    assert [extract(html, "https://shop.example/a").page_type for html in others] == before
    caes("train", "--undo")
    assert extract(*manual(77)).page_type == "article"
    assert "no training to undo" in caes("train", "--undo").output


@pytest.mark.usefixtures("lessons")
def test_labels_that_contradict_each_other_are_not_put_in_use():
    for n, kind in enumerate(["article", "forum", "forum"]):
        caes("label", manual(n)[1], "--type", kind)
    caes("label", manual(2)[1], "--clear")
    assert [(report["before"], report["after"], report["adopted"]) for report in caes_json("train")] == [
        (0.5, 0, False)
    ]
    assert extract(*manual(1)).page_type == "article"


def test_a_correction_carries_over_to_the_template_s_other_pages_with_no_training(serve):
    site = serve({f"/{n}": manual(n)[0] for n in range(4)})
    crawl(urls=site.urls("/0", "/1", "/2"))
    caes("topics", "add", "Civic life", "committee, proposal, members")
    for n in (0, 1):
        caes("label", f"{site.url}/{n}", "--type", "documentation")
    (item,) = crawl(urls=site.urls("/3")).items
    assert (item["page_type"], item["topic"]) == ("documentation", "civic_life")
