import gc
from dataclasses import asdict, replace

import pytest

from caes_spiders import Profile, Result, extract
from caes_spiders.extraction.extractors import ON_EVERY_PAGE
from caes_spiders.schema.errors import CaesError
from tests.extraction.test_cases import CASES
from tests.support import pages

POSTS = "".join(
    f'<div class="post"><a href="/members/{name}">{name}</a> <time>4 March 2026</time><p>{text}</p><a href="#">Reply</a></div>'
    for name, text in zip(("ina", "bo", "cy"), pages.PARAGRAPHS, strict=True)
)
PAGES = [
    (pages.article(), "https://news.example/bridge"),
    (pages.product(), "https://shop.example/p/kettle"),
    (pages.product_list(range(1, 7)), "https://shop.example/kettles"),
    (pages.framed("Descaling", f"<h1>Descaling</h1>{POSTS}"), "https://talk.example/threads/descaling.4/"),
    *((case["html"], case["url"]) for case in CASES if {"product", "thing.type"} & case["expect"].keys()),
]


@pytest.mark.parametrize(("html", "url"), PAGES[:8], ids=[url for _, url in PAGES[:8]])
def test_each_field_alone_is_as_in_the_whole_result_and_the_rest_stay_empty(html, url):
    profile = Profile(
        fields=["price"], extractors={"length": lambda page, result: len(result.markdown or "")}
    )
    options = {"profile": profile, "schema": {"type": "object", "properties": {"name": {"type": "string"}}}}
    for name, value in asdict(extract(html, url, **options)).items():
        assert extract(html, url, want=[name], **options) == replace(Result(), **{name: value}), name


def test_an_unwanted_step_does_not_run(monkeypatch):
    calls = []
    monkeypatch.setitem(ON_EVERY_PAGE, "markdown", lambda view, result: calls.append(1) or result)
    assert extract(pages.article(), want=["text", "author", "page_type"]).text
    assert calls == []


@pytest.mark.parametrize("is_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was_found_even_after_an_error(is_on):
    (gc.enable if is_on else gc.disable)()
    try:
        extract(pages.article())
        with pytest.raises(CaesError):
            extract("https://shop.example/kettle")
        assert gc.isenabled() == is_on
    finally:
        gc.enable()


def test_a_page_leaves_no_cycles_for_the_paused_collector():
    for _ in range(2):  # The first pass imports modules, which leaves some.
        gc.collect()
        gc.disable()
        try:
            for html, url in PAGES:
                extract(html, url)
            left = gc.collect()
        finally:
            gc.enable()
    assert left == 0


def test_an_unknown_field_is_named():
    with pytest.raises(CaesError, match="no field 'price'"):
        extract(pages.product(), want=["price"])
