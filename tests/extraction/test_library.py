"""`extract()` and `extract_site()` as a program uses them."""

import json
import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders import Profile, extract, extract_site
from caes_spiders.extraction.extractors import EXTRACTORS, ON_EVERY_PAGE
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError
from tests.support import pages

SCRAPS = [
    *(
        f"<{tag}>"
        for tag in [
            "div",
            "p",
            "h1",
            "h2",
            "ul",
            "li",
            "table",
            "tr",
            "td",
            "th",
            "dl",
            "dt",
            "dd",
            "a",
            "b",
            "s",
            "pre",
            "code",
            "br",
            "main",
            "nav",
            "form",
            "svg",
            "x:y",
        ]
    ),
    *(
        "</div>",
        "</li>",
        "</tr>",
        "</a>",
        "</table>",
        "</html>",
        "<!--",
        "<![CDATA[",
        "\0",
        "\ud800",
        "&#0;",
        " ",
    ),
    *(
        "€19.90",
        "1 299,00 Kč",
        "Weight: 2 kg",
        "Next",
        "Pros",
        "8/10",
        "SKU: A-123",
        "In stock",
        "²",
        "٣",
        "9" * 40,
    ),
    *(
        "a@b.example",
        "+421 2 1234 5678",
        "A whole sentence that is long enough to be in a summary.",
        "2026-13-45",
    ),
    *(
        '<a href="http://[">',
        '<a href="/p?page=2">',
        '<base href="//:">',
        '<img src=" " srcset=", 2x" width="²">',
    ),
    *(
        '<td colspan="²">',
        '<div itemscope itemtype="Product">',
        '<b itemprop="price" content="NaN">',
        "<title>",
    ),
    *(
        '<html data-caes-box="0 0 9 9 0">',
        '<li data-caes-box="0 0 50 50 2">',
        '<time datetime="0000">',
        '<html lang="">',
    ),
]
KEYS = "name offers price priceCurrency availability brand sku gtin13 image author datePublished hasVariant reviewRating ratingValue aggregateRating itemReviewed additionalProperty value @id @graph lowPrice priceSpecification contentUrl"
MARKUP = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries(
            {
                "@type": st.sampled_from(
                    ["Product", "ProductGroup", "Offer", "Review", "Article", "VideoObject", "ListItem"]
                )
            },
            optional=dict.fromkeys(KEYS.split(), inner),
        )
    ),
    max_leaves=25,
)
URLS = st.sampled_from([None, "", "https://shop.example/a?page=1", "http://[", "\ud800", "file:///a"])


def assert_sound(html, url, caplog):
    caplog.clear()
    result = asdict(extract(html, url, "a kettle", list(EXTRACTORS)))
    assert json.loads(json.dumps(result, ensure_ascii=False, allow_nan=False).encode()) == result
    assert caplog.text == ""


@given(st.binary(), URLS)
def test_any_bytes_give_a_result_that_serialises(caplog, content, url):
    assert_sound(content, url, caplog)


@given(st.lists(st.sampled_from(SCRAPS), min_size=15, max_size=80), st.integers(1, 4), URLS)
def test_no_tag_soup_crashes_an_extractor(caplog, scraps, times, url):
    assert_sound("".join(scraps) * times, url, caplog)


@given(MARKUP)
def test_no_markup_crashes_an_extractor(caplog, markup):
    assert_sound(
        f'<script type="application/ld+json">{json.dumps(markup)}</script><h1>Kettle</h1>', None, caplog
    )


def test_the_library_loads_no_crawler_database_or_trainer():
    program = "import sys, caes_spiders; caes_spiders.extract('<p>a'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert {"scrapy", "twisted", "sqlalchemy", "fastapi", "sklearn", "scipy", "requests"}.isdisjoint(loaded)


def test_an_extractor_is_loaded_only_when_a_page_needs_it():
    program = (
        "import sys; from caes_spiders import extract; sys.exit('caes_spiders.fields.product' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    "location",
    ["https://shop.example/p/1", " HTTP://shop.example\n", "www.shop.example/p", "saved/My page.html"],
)
def test_a_url_or_a_file_s_name_in_place_of_the_page_is_refused(location):
    for call in (lambda: extract(location), lambda: extract_site([(location, "<p>a")])):
        with pytest.raises(CaesError, match="HTML, not its URL"):
            call()
    with pytest.raises(CaesError, match=r"pair \(html, url\)"):
        extract_site([location])
    assert location.strip() in extract(f"<p>{location}</p>").text


def test_an_unknown_extractor_is_refused():
    with pytest.raises(CaesError, match="Unknown extractor 'prices'"):
        extract("<p>a", extractors=["prices"])


def test_a_user_s_extractor_runs_and_its_crash_loses_nothing_else():
    own = {"headings": lambda page, _: page.selector.css("h2::text").getall(), "broken": lambda *_: 1 / 0}
    result = extract(pages.product(), profile=Profile(extractors=own))
    assert result.extras == {"headings": ["Description", "Specifications"]}
    assert (result.product["price"], "broken" in result.extractors) == ("39.90", False)


@pytest.mark.parametrize("ratings", [{}, {"product": {"price": (500, 0)}}], ids=["unrated", "rated best"])
def test_a_user_s_extractor_sees_the_built_in_results_whatever_the_ratings(ratings):
    own = {"price": lambda _, result: result.product["price"]}
    result = extract(pages.product(), profile=Profile(extractors=own, ratings=ratings))
    assert result.extras == {"price": "39.90"}
    assert result.extractors[0] == ("price" if ratings else "product")


def test_a_crash_in_a_step_for_every_page_loses_nothing_else(monkeypatch, caplog):
    monkeypatch.setitem(ON_EVERY_PAGE, "next_page", lambda *_: 1 / 0)
    assert extract(pages.product()).product["price"] == "39.90"
    assert "The next_page extractor failed" in caplog.text


def test_a_user_s_model_file_is_still_read_under_its_former_name(tmp_path):
    (tmp_path / "content_first_pass.npz").write_text("not a model")
    with pytest.raises(CaesError, match=r"content_first_pass\.npz is damaged"):
        extract(pages.product(), profile=Profile(models=tmp_path))


def test_the_pagelet_selects_the_element_with_the_text():
    html = pages.article()
    (pagelet,) = Page(html).selector.xpath(extract(html).pagelet)
    assert pages.PARAGRAPHS[0] in pagelet.get()
    assert "All rights" not in pagelet.get()


def test_pages_of_several_sites_keep_their_order():
    sources = [(pages.article(f"Story {n}"), f"https://{'ab'[n % 2]}.example/{n}") for n in range(5)]
    assert [result.title for result in extract_site(iter(sources))] == [f"Story {n}" for n in range(5)]


@pytest.mark.parametrize("html", ["<p>" + "a" * 11_000_000, "<i>" * 200_001], ids=["bytes", "elements"])
def test_a_page_past_a_limit_is_labelled(html):
    assert extract(html).problem == "too_large"
