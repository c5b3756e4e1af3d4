"""`follow=site`, with the real spider on generated shops."""

import csv
import gzip
import json

import pytest

from tests.support import pages
from tests.support.commands import caes_json, caes_process, crawl
from tests.support.generated_shop import Shop, sitemap
from tests.support.loopback import Site, redirect

SHOPS = {
    "an index of sitemaps": Shop(24, "hosted", "index"),
    "one sitemap of flat addresses": Shop(40, "flat", "single"),
    "one sitemap of addresses that say nothing": Shop(40, "unnamed", "single"),
    "no sitemap": Shop(12, "hosted", "none"),
    "no sitemap, and flat addresses": Shop(27, "flat", "none"),
    "links under their categories": Shop(40, "flat", "single", link="/{category}{path}"),
    "links with an unknown token": Shop(40, "unnamed", "single", link="{path}?from={token}"),
    "a sitemap with dead pages": Shop(16, "hosted", "stale"),
    "a sitemap that lacks half": Shop(16, "hosted", "behind"),
}


SAMPLED = ("/cart", "/account/login", "/search", "/calendar/2026/12", "/manual.pdf")


def serve_shop(serve, shop, **options):
    site = serve({}, **options)
    site.routes = shop.routes(site.url)
    return site


@pytest.fixture(scope="module")
def catalogues():
    sites = {
        name: serve_shop(Site, shop, host=f"127.0.0.{n}") for n, (name, shop) in enumerate(SHOPS.items(), 2)
    }
    done = crawl(
        urls=" ".join(site.url for site in sites.values()),
        follow="site",
        only="product",
        CAES_DATABASE_URL="off",
    )
    yield sites, done
    for site in sites.values():
        site.shutdown()


@pytest.mark.parametrize("name", SHOPS)
def test_a_catalogue_comes_whole_and_once(catalogues, name):
    shop, site, done = SHOPS[name], catalogues[0][name], catalogues[1]
    assert sorted(item["url"] for item in done.items if item["url"].startswith(site.url)) == sorted(
        site.url + path for path in shop.products
    )
    # Three are fetched again for each of the menu's three facets, and twice for an unknown token.
    assert sum("kettle-k" in path for path in site.paths) <= shop.size + 15
    assert (done.status, "incomplete" in done.log) == (0, False)


def test_a_whole_site_is_fetched_but_for_traps_and_exclusions(serve):
    shop = Shop(6, "hosted", "none", posts=3)
    site = serve_shop(serve, shop)
    site.routes["/pages/about"] = redirect(serve({"/": pages.article("Elsewhere")}).url)
    done = crawl(
        urls=site.url + shop.products[0],
        follow="site",
        exclude="*teatea,/collections/mixers",
        CAES_ALLOW_PRIVATE_HOSTS=1,
    )
    kept = sorted(item["url"].removeprefix(site.url) for item in done.items)
    products = [path for n, path in enumerate(shop.products, 1) if n % 3]
    assert kept == sorted(
        [
            "/",
            "/blog",
            "/blogs/news/how-we-brew-tea",
            "/collections/kettles",
            "/collections/toasters",
            *products,
        ]
    )
    assert {path for path in site.paths if "sitemap" not in path} - set(kept) == {"/pages/about", *SAMPLED}
    assert not any("add-to-cart" in hit.fields for hit in site.hits)


def test_endless_lists_and_calendars_end(serve):
    def endless_list(request):
        number = int(request.hit.fields.get("page", 1))
        return pages.product_list([1, 2, 3] if number == 1 else [], f"/all?page={number + 1}")

    months = {
        f"/when/2026-{n:02}": pages.framed(
            f"Month {n}", f'<p>Nothing is on in month {n}.</p><a href="/when/2026-{n + 1:02}">Later</a>'
        )
        for n in range(1, 12)
    }
    home = pages.framed(
        "Home", '<p>Welcome to our shop.</p><a href="/all">All</a><a href="/when/2026-01">Dates</a>'
    )
    site = serve({"/": home, "/all": endless_list, **months})
    assert crawl(urls=site.url, follow="site", max_pages=60).status == 0
    assert (site.paths.count("/all") <= 3, sum("/when/" in path for path in site.paths)) == (True, 2)


def test_a_capped_crawl_is_incomplete_and_a_crawl_begun_in_what_is_included_stays_there(serve):
    site = serve_shop(serve, shop := Shop(12))
    done = crawl(urls=site.url + shop.products[0], follow="site", include="/products/", max_pages=5)
    assert (len(done.items), "max_pages (5)" in caes_json("runs")[0]["incomplete"][0]) == (5, True)
    assert all(path.startswith(("/products/", "/maps", "/sitemap")) for path in site.paths)


def test_urls_takes_sitemaps_as_addresses_and_as_files(serve, tmp_path):
    site = serve(
        {f"/{n}": pages.product(f"Kettle K{n}") for n in range(4)} | {"/sitemap.html": pages.article("Map")}
    )
    site.routes["/feed"] = 200, {}, f"<rss><channel><item><link>{site.url}/1</link></item></channel></rss>"
    site.routes["/inner.xml"] = sitemap([f"{site.url}/2", f"{site.url}/3"])
    index = sitemap(
        [f"{site.url}/{name}" for name in ("inner.xml", "feed", "sitemap.html")], "sitemapindex", "sitemap"
    )
    (tmp_path / "saved.xml.gz").write_bytes(gzip.compress(index[2].encode()))
    assert crawl(urls=tmp_path / "saved.xml.gz", exclude="/3$").titles == ["Kettle K1", "Kettle K2", "Map"]


@pytest.mark.parametrize("follow", ["", "site"])
def test_a_sitemap_is_known_by_its_content_where_its_address_does_not_tell(serve, follow):
    site = serve({f"/{n}": pages.product(f"Kettle K{n}") for n in range(2)})
    site.routes["/index.php?route=export"] = sitemap([f"{site.url}/0", f"{site.url}/1"])
    done = crawl(urls=f"{site.url}/index.php?route=export", follow=follow)
    assert (done.titles, "incomplete" in done.log) == (["Kettle K0", "Kettle K1"], False)


def test_an_unchanged_page_is_not_sent_again_and_still_counts_as_seen(serve):
    prices, sent = {1: "19.90", 2: "29.90", 3: "39.90"}, []
    date = "Sun, 01 Mar 2026 08:00:00 GMT"

    def kettle(request):
        number, asked = int(request.hit.path[1:]), request.hit.headers
        validators = {"Last-Modified": date} if number == 3 else {"ETag": f'"{prices[number]}"'}
        if {asked.get("if-none-match"), asked.get("if-modified-since")} & set(validators.values()):
            return 304, {}, ""
        sent.append(number)
        return 200, validators, pages.product(f"Čajník K{number}", prices[number])

    site = serve({f"/{n}": kettle for n in prices})
    for price in ("29.90", "29.90", "24.90"):
        prices[2] = price
        done = crawl(urls=site.urls(), q="kettles")
    assert (sorted(sent), done.titles) == ([1, 2, 2, 3], [f"Čajník K{n}" for n in prices])
    assert [(one["change"], one["new"]) for one in caes_json("changes")] == [("price", "24.90")]


def test_a_page_that_was_stored_in_one_language_is_not_taken_for_another(serve):
    statuses, date = [], "Sun, 01 Mar 2026 08:00:00 GMT"

    def kettle(request):
        asked = request.hit.headers
        statuses.append(304 if "if-modified-since" in asked else 200)
        page = pages.product({"en": "Kettle", "de": "Wasserkocher"}[asked["accept-language"]])
        return statuses[-1], {"Last-Modified": date, "Vary": "Accept-Language"}, page

    site = serve({"/": kettle})
    titles = [crawl(urls=site.urls(), lang=lang).titles for lang in ("en", "de", "de")]
    assert (titles, statuses) == ([["Kettle"], ["Wasserkocher"], ["Wasserkocher"]], [200, 200, 304])


def test_the_sample_shop_becomes_a_sheet_with_each_variant_once(tmp_path):
    words = (
        "crawl",
        "--urls",
        "http://fernhill.sample.test",
        "--follow",
        "site",
        "--rows",
        "offers",
        "-o",
        "shop.csv",
    )
    assert caes_process(*words, cwd=tmp_path).returncode == 0
    with (tmp_path / "shop.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["sku"]: row for row in csv.DictReader(file)}
    assert (len(rows), {row["kind"] for row in rows.values()}) == (18 * 3 + 6, {"product"})
    assert [rows["FH-205-L"][name] for name in ("price", "Material", "page_url")] == [
        *("284.00", "Waxed cotton"),
        "http://fernhill.sample.test/products/cairn-parka",
    ]


def test_a_documentation_site_becomes_a_folder_of_markdown(tmp_path):
    done = caes_process(
        "crawl", "--urls", "http://handbook.sample.test", "--follow", "site", "-o", "docs/", cwd=tmp_path
    )
    files = sorted((tmp_path / "docs").glob("*.md"))
    assert (done.returncode, len(files)) == (0, 5)
    (install,) = (file for file in files if file.name.startswith("handbook-sample-test-guide-install-"))
    assert "# Installing\n\nTidewatch is" in install.read_text()
    assert "```sh\ntar -xf tidewatch.tar.gz\ntidewatch --version\n```" in install.read_text()


@pytest.mark.parametrize("sitemaps", ["index", "none", "behind"])
def test_a_map_lists_the_products_without_fetching_them(serve, tmp_path, sitemaps):
    site = serve_shop(serve, shop := Shop(30, sitemaps=sitemaps))
    done = caes_process(
        "map", site.url, "--only", "product", "--json", "-s", "DOWNLOAD_DELAY=0", cwd=tmp_path
    )
    assert sorted(json.loads(done.stdout)) == sorted(site.url + path for path in shop.products)
    assert (set(site.paths) & set(shop.products), caes_json("runs")) == (set(), [])


def test_a_map_takes_a_bare_name_and_lists_a_product_once_however_lists_spell_it(serve, tmp_path):
    site = serve_shop(serve, shop := Shop(9, "hosted", "index", link="/{category}{path}"))
    name = site.url.removeprefix("http://")
    done = caes_process("map", name, "--only", "product", "-s", "DOWNLOAD_DELAY=0", cwd=tmp_path)
    assert sorted(done.stdout.split()) == sorted(site.url + path for path in shop.products)


def test_a_map_that_loses_a_list_says_so(serve, tmp_path):
    site = serve_shop(serve, Shop(3, sitemaps="none", posts=1))
    site.routes["/collections/mixers"] = 500, {}, ""
    done = caes_process("map", site.url, "-s", "DOWNLOAD_DELAY=0", cwd=tmp_path)
    assert "/collections/mixers was lost (http_error)" in done.stderr


def test_a_map_of_nothing_is_an_error(serve, tmp_path):
    done = caes_process("map", serve({}).url, "-s", "DOWNLOAD_DELAY=0", cwd=tmp_path)
    assert (done.returncode, done.stdout, "not_found" in done.stderr) == (1, "", True)
