"""Corrections, trainings, topics and patterns hold, and can be taken back."""

import json
import shutil

import pytest

from caes_spiders import Profile, extract
from caes_spiders.store.lessons import learned_profile
from caes_spiders.store.pages import run_pages
from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.stored import store_run

PRINT = "https://news.example/news/2026/03/a-print-of-the-bridge"
ABOUT_A_PRINT = pages.article("A print of the bridge", "It is framed in grün.").replace(
    "</h1>", '</h1><p class="price">€40.00</p>'
)


def lesson(n):
    html = pages.article(f"Lesson {n}", f"Step {n} follows.").replace("entry-content", "handbook-chapter")
    return html, f"https://school.example/lessons/{n}"


def elsewhere(database, folder):
    """Return the profile of a crawl on another machine, which shares only the database."""
    with database.read() as connection:
        return learned_profile(connection, Profile(models=folder))


def test_a_correction_holds_in_the_run_the_export_and_later_crawls(database, tmp_path):
    def seen():
        with database.read() as connection:
            (in_run,) = map(vars, run_pages(connection, 1))
        caes("export", tmp_path / "all.jsonl")
        crawled = vars(extract(ABOUT_A_PRINT, f"{PRINT}?utm_source=x", profile=elsewhere(database, tmp_path)))
        return {
            (
                one["page_type"],
                one["topic"],
                one["product"] and one["product"]["price"],
                json.dumps(one["attributes"]).count("Frame"),
            )
            for one in (
                caes_json("show", PRINT),
                in_run,
                json.loads((tmp_path / "all.jsonl").read_text()),
                crawled,
            )
        }

    store_run(database, {PRINT: ABOUT_A_PRINT})
    (before,) = seen()
    assert before[0] == "article"
    caes("topics", "add", "कला", "4090, 4080")
    caes("patterns", "add", "Frame", r"framed in (\w+)", "--topic", "कला")
    caes("label", PRINT, "--type", "product", "--topic", "कला")
    assert seen() == {("product", "कला", "40.00", 1)}
    caes("reanalyse")
    assert seen() == {("product", "कला", "40.00", 1)}

    assert "patterns (1) and corrections (1)" in caes("topics", "remove", "कला").output
    assert (caes_json("patterns"), caes_json("show", PRINT)["topic"]) == ([], before[1])
    assert [(one["page_type"], one["topic"]) for one in caes_json("corrections")] == [("product", None)]
    caes("label", PRINT, "--clear")
    assert (seen(), caes_json("corrections")) == ({before}, [])


def test_a_correction_outlives_its_stored_page(database):
    store_run(database, {PRINT: ABOUT_A_PRINT})
    caes("label", PRINT, "--type", "service")
    caes("delete", "--run", 1)
    assert [(one["url"], one["page_id"]) for one in caes_json("corrections")] == [(PRINT, None)]
    assert caes("label", PRINT, "--clear").exit_code == 0
    assert caes_json("corrections") == []


def test_a_training_reaches_other_machines_and_a_refused_kind_keeps_the_earlier_one(
    database, tmp_path, data_folder
):
    def verdicts():
        results = (
            extract(*lesson(77), profile=one) for one in (None, elsewhere(database, tmp_path / "worker"))
        )
        return {(result.page_type, result.topic) for result in results}

    store_run(database, {url: html for html, url in map(lesson, range(4))})
    (untrained,) = verdicts()
    for n in range(3):
        caes("label", lesson(n)[1], "--type", "forum", "--topic", "books")
    for _ in range(2):
        caes("train")
    assert verdicts() == {("forum", "books")}
    assert "In use: training 1," in caes("corrections").output

    caes("label", lesson(2)[1], "--clear")
    for n, kind in enumerate(["article", "forum"]):
        caes("label", lesson(n)[1], "--type", kind, "--topic", "pets")
    assert [report["adopted"] for report in caes_json("train")] == [False, True]
    assert verdicts() == {("forum", "pets")}

    # The worker's copy of a training that is then undone must not outlive it.
    shutil.copytree(data_folder / "models", tmp_path / "worker")
    caes("train", "--undo")
    assert verdicts() == {("forum", "books")}
    caes("train", "--undo")
    assert verdicts() == {untrained}
    assert "no training to undo" in caes("train", "--undo").output


@pytest.mark.parametrize(
    "text",
    [
        "AB-1234,wanted\nCD-5678,wanted\nEF-9012,wanted\n2024-05,unwanted\n1999-12,unwanted\n",
        '\ufeffOrder codes\r\n\r\nValue;Wanted\r\n"AB-1234"; Yes\r\nCD-5678;YES;\r\n;\r\nEF-9012;yes\r\n2024-05;no\r\n1999-12;no',
        "note,value,label\nold,AB-1234,1\n,CD-5678,1\n,EF-9012,1\nyes,2024-05,0\n,1999-12,0\n",
        "+\tAB-1234\n+\tCD-5678\n+\tEF-9012\n-\t2024-05\n-\t1999-12\n",
    ],
    ids=["plain", "spreadsheet", "more columns", "verdict first"],
)
def test_a_pattern_is_learned_from_a_file_as_people_save_it(tmp_path, text):
    (file := tmp_path / "codes.csv").write_bytes(text.encode())
    learned = caes_json(
        "patterns", "learn", file, "--wanted", "GH-3456", "--start", r"\w+-\w+", "--save", "Code"
    )
    assert (learned["wanted"], learned["unwanted"], learned["held_out"]) == (
        4,
        2,
        {"precision": 1, "recall": 1},
    )
    assert [pattern["expression"] for pattern in caes_json("patterns")] == [learned["expression"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AB-1,wanted\nCD-2,perhaps\n", "line 2"),
        ("AB-1,wnated\nCD-2,wanted\n", "line 1"),
        ("AB-1\nCD-2\n", "has no examples"),
    ],
)
def test_a_file_of_examples_that_cannot_be_read_names_the_cause(tmp_path, text, cause):
    (file := tmp_path / "codes.csv").write_text(text)
    assert cause in caes("patterns", "learn", file).output


def test_an_imported_result_is_not_undone_by_older_html_and_says_that_it_has_none(database, tmp_path):
    url, path = "https://shop.example/k2", tmp_path / "later.jsonl"
    store_run(database, {url: pages.product()})
    later = caes_json("show", url) | {"fetched_at": "2026-04-01T08:00:00+00:00"}
    later["product"]["price"] = "12.34"
    path.write_text(json.dumps(later))
    caes("import", path)
    assert caes("reanalyse").output == "Pages analysed again: 0.\n"
    assert caes_json("show", url)["product"]["price"] == "12.34"
    for command in (("label", url, "--type", "article"), ("fields", "teach", "price", later["id"], "12.34")):
        assert "stored without its HTML" in caes(*command).output
    assert caes_json("corrections") == []
