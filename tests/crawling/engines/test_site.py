import csv
import json

import pytest

from caes_spiders.crawling.engines.asking import Search
from caes_spiders.crawling.engines.search_forms import action_call, form_call, opensearch_call
from caes_spiders.page import Page
from tests.support import pages
from tests.support.commands import caes_process, crawl

PHONES = {
    "kestrel": {"Norvia Aster 5 128 GB": "449.00", "Norvia Aster 5 256 GB": "529.00", "Norvia Aster 5 Pro 256 GB": "799.00",
                "Norvia Folio 13 256 GB": "699.00"},
    "marlow": {"Norvia Aster 5 128 GB": "459.90", "Norvia Aster 5 256 GB": "519.00", "Norvia Folio 13 256 GB": "689.00"},
}  # fmt: skip


@pytest.mark.parametrize("shop", PHONES)
def test_a_shop_is_searched_through_its_markup_or_opensearch(shop):
    done = crawl(engine="site", site=f"{shop}.sample.test", q="norvia")
    assert {item["product"]["name"]: item["product"]["price"] for item in done.items} == PHONES[shop]


def test_one_command_turns_a_search_form_into_a_table_with_specifications(tmp_path):
    arguments = ("crawl", "phone", "--engine", "site", "--site", "sykorka.sample.test", "-o", "phones.csv")
    assert caes_process(*arguments, cwd=tmp_path).returncode == 0
    with (tmp_path / "phones.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["rank"])
    assert [
        [row[name] for name in ("name", "price", "regular_price", "availability", "sku")] for row in rows
    ] == [
        ["Norvia Aster 5 128 GB", "439.90", "479.90", "InStock", "SYK-4107"],
        ["Norvia Aster 5 Pro 256 GB", "779.00", "", "InStock", "SYK-4121"],
        ["Quillon Wren 3 64 GB", "184.90", "", "OutOfStock", "SYK-4128"],
    ]
    assert "Operačná pamäť: 12 GB; Úložisko: 256 GB" in rows[1]["attributes"]


def test_a_single_match_is_a_result_and_no_match_is_none():
    assert crawl(engine="site", site="marlow.sample.test", q="wren").titles == ["Quillon Wren 3 64 GB"]
    nothing = crawl(engine="site", site="marlow.sample.test", q="zebra")
    assert (nothing.status, nothing.items) == (0, [])


def test_a_site_with_no_search_fails_with_advice(serve):
    done = crawl(engine="site", site=serve({"/": pages.article()}).url, q="bridge")
    assert done.status == 1
    assert "offers no search" in done.last_line


def test_the_search_form_is_told_from_logins_and_newsletters():
    html = """<form action="/login"><input name="s"><input type="password"></form><form><input name="email"></form>
    <form action="/find?old=1" role="search"><input type="hidden" name="in" value="all"><input name="what"></form>"""
    assert (
        form_call(Page(html, "https://a.example/"), "a&b c").url
        == "https://a.example/find?in=all&what=a%26b+c"
    )
    assert (
        form_call(Page(html.replace("role=", "method=POST role="), "https://a.example/"), "x").body
        == b"in=all&what=x"
    )


def test_the_query_stays_one_value_in_a_template():
    target = '{"@type": "SearchAction", "target": {"urlTemplate": "/s/{term}?x=1"}}'
    page = Page(f'<script type="application/ld+json">{target}</script>', "https://a.example/")
    assert action_call(page, "a/b#\\1").url == "https://a.example/s/a%2Fb%23%5C1?x=1"
    assert opensearch_call("https://a.example/o.xml", b"not XML", Search("a")) is None


@pytest.mark.parametrize(
    ("template", "named", "path"),
    [
        ("/s{?q}", "", "/s?q=%C4%8Daj%20x"),
        ("/s?in=all{&term}", "", "/s?in=all&term=%C4%8Daj%20x"),
        ("/s{?page,what}", "required name=what", "/s?what=%C4%8Daj%20x"),
        ("/s?q=%7Bterm%7D", "", "/s?q=%C4%8Daj%20x"),
    ],
)
def test_a_search_action_is_a_uri_template(template, named, path):
    action = json.dumps({"@type": "SearchAction", "target": template, "query-input": named})
    page = Page(f'<script type="application/ld+json">{action}</script>', "https://a.example/")
    assert action_call(page, "čaj x").url == f"https://a.example{path}"


@pytest.mark.parametrize(
    ("description", "query"),
    [
        ('<InputEncoding>windows-1250</InputEncoding><Url type="text/html" template="/s?q={searchTerms}&amp;e={inputEncoding?}"/>', "q=%E8aj&e=windows-1250"),
        ('<InputEncoding>latin2</InputEncoding><InputEncoding>utf-8</InputEncoding><Url type="text/html" template="/s?q={searchTerms}"/>', "q=%C4%8Daj"),
        ('<Url type="text/html" pageOffset="0" indexOffset="0" template="/s?q={searchTerms?}&amp;p={startPage}&amp;i={startIndex}"/>', "q=%C4%8Daj&p=0&i=0"),
        ('<Url type="text/html" template="/s?q={searchTerms}&amp;n={count}&amp;l={language}&amp;b={geo:box?}"/>', "q=%C4%8Daj&n=30&l=cs&b="),
        ('<Url type="text/html" template="/no?q={searchTerms}&amp;k={key}"/><Url type="text/html" template="/s?q={searchTerms}"/>', "q=%C4%8Daj"),
    ],
)  # fmt: skip
def test_an_opensearch_template_gets_all_that_it_requires(description, query):
    source = f'<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">{description}</OpenSearchDescription>'
    call = opensearch_call("https://a.example/o.xml", source.encode(), Search("čaj", 30, lang="cs"))
    assert call.url == f"https://a.example/s?{query}"


@pytest.mark.parametrize(
    ("accepted", "page_encoding", "query"),
    [
        ("", "", "%C4%8Daj"),
        ("unknown windows-1250", "utf-8", "%E8aj"),
        ("", "iso-8859-2", "%E8aj"),
        ("UTF-8", "cp1250", "%C4%8Daj"),
        ("iso-8859-1", "", "%26%23269%3Baj"),
    ],
)
def test_a_form_is_sent_in_the_encoding_that_a_browser_would_use(accepted, page_encoding, query):
    page = Page(
        f'<form action="/s" accept-charset="{accepted}"><input name="q"></form>', "https://a.example/"
    )
    assert form_call(page, "čaj", page_encoding).url == f"https://a.example/s?q={query}"


def test_a_site_that_names_its_encoding_only_in_a_header_is_asked_in_that(serve):
    home = (
        pages.article()
        .replace('<meta charset="utf-8">', "")
        .replace("</main>", '<form action="/s"><input name="q"></form></main>')
    )
    site = serve(
        {"/": (200, {"Content-Type": "text/html; charset=windows-1250"}, home), "/p/1": pages.product()}
    )
    site.routes["/s?q=%E8aj"] = pages.product_list([1, 2, 3])
    assert crawl(engine="site", site=site.url, q="čaj", max_results=1).titles == ["Orla Kettle K2"]
