import asyncio
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.crawling.sites import sitemaps
from caes_spiders.crawling.sites.sitemap_walk import SitemapWalk
from caes_spiders.crawling.sites.sitemaps import SitemapError, sitemap_entries, sitemap_in
from tests.support.generated_shop import sitemap

SHOP = "https://shop.example"
ONE, TWO = f"{SHOP}/p/1", f"{SHOP}/p?id=2&v=3"
XML = f"""<?xml version="1.0"?><!-- made today --><?xml-stylesheet href="a.xsl"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:image">
<url><loc> {ONE}
</loc><image:image><image:loc>{ONE}.jpg</image:loc></image:image></url><url><loc>{TWO.replace("&", "&amp;")}</loc></url></urlset>"""
FORMS = {
    "xml": XML,
    "after blank lines and a mark": f"\ufeff\n\n{XML}",
    "a bare ampersand": f"<urlset><url><loc>{ONE}</loc></url><url><loc>{TWO}</loc></url></urlset>",
    "cdata, and a relative address": f"<urlset><url><loc>/p/1</loc></url><url><loc><![CDATA[{TWO}]]></loc></url></urlset>",
    "text": f"\ufeff{ONE}\r\n\r\n{TWO} \r\n",
    "rss": f"<rss><channel><link>{SHOP}</link><item><link>{ONE}</link></item><item><link>{TWO}</link></item></channel></rss>",
    "atom": f'<feed xmlns="http://www.w3.org/2005/Atom"><link href="{SHOP}"/><entry><link href="{ONE}"/><link rel="edit" href="/e"/></entry><entry><link rel="alternate" href="{TWO}"/></entry></feed>',
}


def listed(body):
    return [entry.url for entry in sitemap_entries(sitemap_in(body), f"{SHOP}/sitemap.xml")]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_sitemap_gives_its_pages(form, pack):
    assert listed(pack(FORMS[form].encode())) == [ONE, TWO]


@pytest.mark.parametrize(
    "body", [b"", b"<!doctype html><title>Not found</title>", b"Not found", b"<svg></svg>"]
)
def test_other_files_are_no_sitemaps(body):
    assert sitemap_in(body) is None


def test_an_entity_reads_no_file(tmp_path):
    (tmp_path / "secret").write_text("secret")
    body = f"<urlset><url><loc>{ONE}&e;2</loc></url></urlset>"
    declared = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>{body}'
    assert [entry.url for entry in sitemap_entries(declared.encode(), SHOP)] == [f"{ONE}&e;2"]


FAULTS = (
    "&nbsp;",
    "\x0b",
    "\x01",
    "&",
    "&eacute;",
    "<b>",
    "<lastmod>",
    "</url>",
    "<",
    "<url>",
    "<!-- <loc>x</loc> -->",
)


@given(st.lists(st.tuples(st.sampled_from(FAULTS), st.booleans()), min_size=1, max_size=6))
def test_a_fault_in_one_entry_changes_no_other(faults):
    urls = [f"{SHOP}/p?x={number}&copy=2" for number in range(len(faults))]
    entries = (
        f"<url><loc>{url.replace('&', '&amp;')}{'</loc>' * is_closed}<title>{fault}</title></url>"
        for url, (fault, is_closed) in zip(urls, faults, strict=True)
    )
    assert listed(f"<urlset>{''.join(entries)}</urlset>".encode()) == urls


def test_stray_characters_around_a_url_are_no_part_of_it():
    assert listed(f"<urlset><url><loc>&nbsp;{ONE}\x0b</loc></url></urlset>".encode()) == [ONE]
    assert listed(b"<urlset/>") == listed(b'<urlset xmlns="x" />') == []


@pytest.mark.parametrize("lost", [5, 20, 30])
def test_a_sitemap_that_is_cut_off_gives_its_whole_urls_and_says_so(lost):
    urls, walk = walked({"/sitemap.xml": XML[:-lost]})
    assert (urls[0], set(urls) <= {ONE, TWO}, "cut off" in walk.failures[0]) == (ONE, True, True)


def test_the_protocol_s_limits_are_refused_by_name(monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_ENTRIES", 1)
    with pytest.raises(SitemapError, match="more than the 1 URLs"):
        listed(XML.encode())
    monkeypatch.setattr(sitemaps, "MAX_SITEMAP_BYTES", 1 << 20)
    with pytest.raises(SitemapError, match="larger than the 1 MB"):
        listed(gzip.compress(b"<urlset>" + b" " * (3 << 20)))


def walked(files, named=(), wanted=()):
    async def fetch(url):
        body = files.get(url.removeprefix(SHOP))
        return body and body.encode()

    async def addresses():
        return [url async for batch, _ in walk.of_site(f"{SHOP}/", named) for url in batch]

    walk = SitemapWalk(fetch, set(wanted))
    return asyncio.run(addresses()), walk


def index(*paths):
    return sitemap([SHOP + path for path in paths], "sitemapindex", "sitemap")[2]


def test_indexes_are_followed_once_and_a_lost_sitemap_is_named():
    files = {"/a.xml": index("/a.xml", "/b.xml", "/lost.xml"), "/b.xml": index("/c.txt"), "/c.txt": ONE}
    addresses, walk = walked(files, [f"{SHOP}/a.xml"])
    assert (addresses, [failure.split()[2] for failure in walk.failures]) == ([ONE], [f"{SHOP}/lost.xml"])


def test_the_usual_places_are_tried_where_robots_txt_names_none_that_is_there():
    addresses, walk = walked({"/sitemap.xml": "<html>Not found", "/sitemap_index.xml": XML}, ["/old.xml"])
    assert (addresses, walk.failures) == ([ONE, TWO], [])


def test_sitemaps_that_are_named_after_neither_products_nor_lists_are_not_fetched():
    names = (
        "/post-sitemap.xml",
        "/page-sitemap.xml",
        "/product_cat-sitemap.xml",
        "/wp-sitemap-posts-product-1.xml",
        "/s2.xml",
    )
    _, walk = walked({"/sitemap.xml": index(*names)} | dict.fromkeys(names, XML), wanted=["product"])
    assert walk.asked == {SHOP + name for name in ("/sitemap.xml", *names[2:])}
