import pytest
from scrapy import Request
from scrapy.http import Response
from scrapy.utils.test import get_crawler

from caes_spiders.crawling.downloads.cookies import read_cookies
from caes_spiders.middlewares.cookies import CookiesMiddleware
from caes_spiders.schema.errors import CaesError
from tests.support import pages
from tests.support.commands import crawl
from tests.support.loopback import redirect

SECRET = "s3cr3t-s3ss10n"
CLEAN = f"""# Netscape HTTP Cookie File

.shop.example\tTRUE\t/\tFALSE\t0\tstore\tvienna
#HttpOnly_www.shop.example\tFALSE\t/account\tTRUE\t4102444800\tsession\t{SECRET}
shop.example\tFALSE\t/\tFALSE\t0\tempty\t
shop.example\tFALSE\t/\tFALSE\t1\texpired\tlong ago
.co.uk\tTRUE\t/\tFALSE\t0\twide\t1
"""


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "cookies.txt").write_bytes(text.encode(encoding))
    return read_cookies(str(path))


@pytest.mark.parametrize(
    ("url", "names"),
    [
        ("http://shop.example/", ["empty", "store"]),
        ("https://www.shop.example/account/orders", ["session", "store"]),
        ("http://www.shop.example/account", ["store"]),
        ("https://www.shop.example/accounts", ["store"]),
        ("https://cdn.www.shop.example/account", ["store"]),
        ("https://myshop.example/", []),
        ("https://shop.example.other.example/", []),
        ("https://shop.co.uk/", []),
    ],
)
def test_a_cookie_goes_where_a_browser_would_send_it(tmp_path, url, names):
    assert sorted(cookie.name for cookie in read(tmp_path, CLEAN) if cookie.is_for(url)) == names


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN + "shop.example\tFALSE\t/\tFALSE\t0\t\tnameless\n", "utf-8"),
        (CLEAN + "\tFALSE\t/\tFALSE\t0\tno\tdomain\nhalf a line\n", "utf-8"),
        (CLEAN.replace("\t0\tstore", "\tstore"), "utf-8"),
        (CLEAN.partition("\n")[2], "utf-16"),
        (CLEAN.replace("\t", "    "), "utf-8"),
        (CLEAN.replace("TRUE", "true").replace("FALSE", "False").replace("\t0\t", "\t\t"), "utf-8"),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    "text", [f"session={SECRET}", f'[{{"name": "session", "value": "{SECRET}"}}]', "# none"]
)
def test_another_format_is_refused_without_repeating_it(tmp_path, text):
    with pytest.raises(CaesError, match="no cookie") as refusal:
        read(tmp_path, text)
    assert SECRET not in str(refusal.value)


def test_a_site_s_cookie_goes_back_to_it_and_to_no_other_site():
    middleware = CookiesMiddleware.from_crawler(get_crawler())
    headers = {"Set-Cookie": ["own=1; Domain=shop.co.uk", "wide=1; Domain=co.uk"]}
    middleware.process_response(Request(url := "http://www.shop.co.uk/"), Response(url, headers=headers))
    requests = [Request("http://cdn.shop.co.uk/"), Request("http://other.co.uk/")]
    for request in requests:
        middleware.process_request(request)
    assert [request.headers.get("Cookie") for request in requests] == [b"own=1", None]


def test_cookies_reach_only_their_own_host_and_are_written_nowhere(serve, tmp_path):
    other = serve({"/": pages.article("Other")}, host="127.0.0.2")
    shop = serve({"/old": redirect("/new"), "/new": pages.product(), "/away": redirect(other.url)})
    (cookies := tmp_path / "cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{SECRET}\n")
    given = {"cookies": cookies, "JOBDIR": tmp_path / "job", "CAES_ALLOW_PRIVATE_HOSTS": 1}
    done = crawl(urls=shop.urls("/old", "/away"), LOG_LEVEL="DEBUG", **given)
    assert {hit.headers["cookie"] for hit in shop.hits} == {f"session={SECRET}"}
    assert (len(done.items), [hit for hit in other.hits if "cookie" in hit.headers]) == (2, [])
    assert SECRET not in done.log + str(done.items)
    assert [
        path for path in tmp_path.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes()
    ] == [cookies]
