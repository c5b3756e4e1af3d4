"""The tree is the one that a browser would show, and no shape of page makes the parser quadratic."""

import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders import extract
from caes_spiders.page import Inside, Page
from caes_spiders.page.limits import MAX_ATTRIBUTES, MAX_DEPTH, is_within_limits
from caes_spiders.page.scan import other_tags
from tests.support import pages


def texts(html):
    return [block.text for block in Page(html).blocks]


def numbered(pattern, count):
    return "".join(map(pattern.format, range(count)))


def test_cards_with_an_unclosed_div_are_records():
    card = '<li><div><img src="/{0}.jpg"><h3><a href="/p/{0}">Kettle {0}</a></h3><b>€2{0}.90</b></li>'
    result = extract(f"<h1>Kettles</h1><ul>{numbered(card, 6)}</ul>", "https://a.example/", None, ["records"])
    assert [record["price"] for record in result.records] == [f"2{n}.90" for n in range(6)]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<template><div>unseen</template><p>after", ["after"]),
        ("<p>19<!-- -->.90<?php ?> EUR</body></html><p>after", ["19.90 EUR", "after"]),
        ("\ufeff<!doctype html><p>one", ["one"]),
        ("<table><tr><td>cell</td></tr>stray</table>", ["stray", "cell"]),
        ('<noscript><iframe src="a"/></noscript><p>after', ["after"]),
        ("<noscript><noscript><img src=a></noscript></noscript><p>after", ["after"]),
        ("<x-a><template shadowrootmode=open><p>inside</template></x-a>", ["inside"]),
        (
            "<x-a><template shadowrootmode=open><h2><slot name=t>no title</slot></h2><p>Only <slot>nothing</slot>"
            "<p><slot name=s>in stock</slot></template> <b>9</b> <b>EUR</b><span slot=t>Kettle</span></x-a>",
            ["Kettle", "Only 9 EUR", "in stock"],
        ),
        (
            "<x-a><template shadowrootmode=open><x-b><template shadowrootmode=closed><p>[<slot></slot>]</template>"
            "<slot></slot></x-b></template>deep</x-a>",
            ["[deep]"],
        ),
    ],
)
def test_the_text_is_what_a_browser_shows(html, shown):
    assert texts(html) == shown


def test_a_noscript_holds_elements_and_ends_at_its_end_tag():
    page = Page(
        "<head><noscript><img src=a></noscript><title>T</title></head><noscript><div>in</noscript><p>out"
    )
    inside = {block.text: bool(page.outline.flags[block.node] & Inside.NOSCRIPT) for block in page.blocks}
    assert inside == {"in": True, "out": False}
    assert page.selector.css("head > title::text, head img::attr(src)").getall() == ["a", "T"]


def test_the_selector_matches_as_the_source_is_written():
    selector = Page("<table><tr><td>a<!-- -->b</table><template><b>c</b></template>").selector
    assert selector.css("table > tr > td::text, template b::text").getall() == ["ab", "c"]


def test_elements_with_the_same_html_are_still_two():
    page = Page("<p class=a hidden>x</p><p class=a hidden>x</p>")
    first, second = page.select("p, .a")
    assert first != second
    assert first.select("p") == [first]
    assert [page.node_of(first), page.node_of(second)] == page.nodes("p")
    assert first.attributes == {"class": "a", "hidden": ""}


SOUP = (
    "<div>|</div>|<p>|<b>|</b>|<a>|<table>|<td>|</table>|<li>|<svg>|</svg>|<math>|<x:y>|<o'k \"=1 {a}=\x01>|<noscript>|"
    "</noscript>|<template>|<template shadowrootmode=open>|</template>|<slot>|<i slot=a>|<select>|<frameset>|text|<!---->"
)


@given(st.lists(st.sampled_from(SOUP.split("|")), max_size=40))
def test_each_node_s_xpath_selects_just_that_node(scraps):
    page = Page(
        "".join(f"{scrap[:-1]} n={n}>" if scrap[-1] == ">" else scrap for n, scrap in enumerate(scraps))
    )
    for node in range(len(page.outline.tags)):
        (found,) = page.selector.xpath(page.xpath_of(node))
        assert found.attrib.get("n", "") == page.attribute(node, "n")


QUADRATIC = {
    "attributes": lambda: f"<p {numbered('a{}=1 ', 90_000)}>",
    "attributes that hold brackets": lambda: "<p " + numbered('a{}="><" ', 90_000) + ">",
    "attributes of a script": lambda: f"<script {numbered('a{} ', 90_000)}></script>",
    "attributes of an end tag": lambda: f"<p></p {numbered('a{} ', 90_000)}>",
    "attributes of many body tags": lambda: numbered("<body a{}>", 9000),
    "names": lambda: numbered("<br a{0} b{0} c{0}>", 20_000),
    "nesting": lambda: "<div>" * 100_000,
    "nesting that is closed": lambda: "<div>" * 50_000 + "</div>" * 50_000,
    "nesting in a template": lambda: "<template>" + "<div>" * 100_000,
    "nesting in a noscript": lambda: "<noscript>" + "<div>" * 100_000,
    "nesting behind false end tags": lambda: "<div><!--</div>-->" * 50_000,
    "misnesting": lambda: "<b><div>x</b>" * 50_000,
    "stray end tags, deep down": lambda: "<span>" * 2000 + "</x>" * 500_000,
    "different formatting elements": lambda: numbered("<b id={}>", 50_000),
    "formatting copied into paragraphs": lambda: "<p>" + numbered("<b id={}>", 1000) + "<p>x" * 5000,
    "a long link copied into paragraphs": lambda: f"<p><a href={'a' * 500_000}>" + "<p>x" * 5000,
}


@pytest.mark.parametrize("shape", QUADRATIC)
def test_a_quadratic_shape_never_reaches_the_parser(shape):
    html = "<title>Kettle</title>" + QUADRATIC[shape]()
    assert not is_within_limits(html.encode())
    page = Page(html)
    assert (page.too_large, page.declared.title) == (True, "Kettle")


LARGE = {
    "unclosed cards": lambda: "<ul>" + "<li><div><a href=/>x</li>" * 5000,
    "unclosed fonts": lambda: "<p><font size=1>x" * 8000,
    "shadow roots in one host": lambda: "<div>" + "<template shadowrootmode=open>a</template>" * 3000,
    "options": lambda: "<select>" + "<option selected>a" * 20_000 + "</select>",
    "a script that compares": lambda: f"<script>a<b {numbered('c{} ', 5000)}; '{'<div>' * 12_000}'</script>",
    "data in a wrapper's attribute": lambda: f"<div data-a='{'a' * 1_500_000}'>" + "<p>x</p>" * 12_000,
    "a picture in a link": lambda: f"<a href='data:{'a' * 2_000_000}'>x</a>" + "<p>x</p>" * 2000,
    "attributes": lambda: f"<p {numbered('a{}=1 ', MAX_ATTRIBUTES)}>",
    "nesting": lambda: "<div>" * (MAX_DEPTH - 10),
}


@pytest.mark.parametrize("shape", LARGE)
def test_a_large_page_within_the_limits_is_read_to_its_end(shape):
    assert texts(LARGE[shape]() + "<p>end")[-1] == "end"


def test_a_short_page_that_nests_too_deeply_is_refused_by_the_walk():
    assert Page("<div>" * (MAX_DEPTH + 10)).too_large


@pytest.mark.parametrize("html", [pages.product(), pages.article()], ids=["product", "article"])
def test_a_page_leaves_nothing_for_the_garbage_collector(html):
    extract(html)
    gc.collect()
    gc.disable()
    try:
        extract(html)
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_a_picture_s_title_is_not_the_page_s():
    assert Page("<svg><title>Basket</title></svg><p>Kettle").declared.title == ""


def test_only_a_formatting_element_that_may_stay_open_gets_a_closer_look():
    source = b'<i class="icon"></i><b>bold</b><em class="open"><p>a</em><strong id="x">b</b>'
    assert other_tags(source) == {b'<em class="open"', b'<strong id="x"'}
