import gzip
import io
import json

import brotli
import pytest
import zstandard
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from caes_spiders.schema.options import ExtractOptions
from caes_spiders.services.saved import SavedPages
from caes_spiders.services.workspace import Workspace
from tests.support import pages
from tests.support.commands import caes

HTML = pages.article("Žltý kôň").encode()
ENCODED = {"gzip": gzip.compress(HTML), "br": brotli.compress(HTML), "zstd": zstandard.compress(HTML)}


def record(url, body, kind="response", **headers):
    writer = WARCWriter(file := io.BytesIO(), gzip=False)
    lines = [
        ("Content-Type", "text/html; charset=utf-8"),
        *((k.replace("_", "-"), v) for k, v in headers.items()),
    ]
    about = {"http_headers": StatusAndHeaders("200 OK", lines, protocol="HTTP/1.1")}
    about = about if kind == "response" else {"warc_content_type": "text/html"}
    writer.write_record(writer.create_warc_record(url, kind, io.BytesIO(body), len(body), **about))
    return file.getvalue()


@pytest.mark.parametrize(
    ("ending", "pack"), [("", bytes), (".gz", gzip.compress), (".zst", zstandard.compress)]
)
def test_every_encoding_and_a_resource_are_read_and_a_bad_record_is_named(tmp_path, ending, pack):
    chunks = b"%x\r\n%s\r\n0\r\n\r\n" % (len(ENCODED["br"]), ENCODED["br"])
    records = [
        record("https://a.example/broken", b"\xff" * 99, Content_Encoding="zstd"),
        record("https://a.example/unknown", HTML, Content_Encoding="lzma"),
        *(record(f"https://a.example/{name}", body, Content_Encoding=name) for name, body in ENCODED.items()),
        record("https://a.example/chunks", chunks, Content_Encoding="br", Transfer_Encoding="chunked"),
        record("https://a.example/saved", HTML, "resource"),
    ]
    (path := tmp_path / f"a.warc{ending}").write_bytes(b"".join(map(pack, records)))
    done = caes("extract", path, "--jobs", 1, "--json")
    assert [(page["url"].rpartition("/")[2], page["title"]) for page in json.loads(done.stdout)] == [
        (name, "Žltý kôň") for name in ("gzip", "br", "zstd", "chunks", "saved")
    ]
    assert [line.split()[4] for line in done.stderr.splitlines()] == [
        "https://a.example/broken",
        "https://a.example/unknown",
    ]


@pytest.mark.parametrize(("ending", "pack"), [("", bytes), (".gz", gzip.compress)])
def test_an_archive_that_is_cut_anywhere_gives_its_whole_pages_and_says_so(tmp_path, ending, pack):
    first, second = (pack(record(f"https://a.example/{n}", HTML)) for n in (1, 2))
    for kept in range(20, len(second) - 20, 37):
        (path := tmp_path / f"a.warc{ending}").write_bytes(first + second[:kept])
        saved = SavedPages(Workspace(), path, ExtractOptions())
        assert [(page.url, page.body) for page in saved.pages()] == [("https://a.example/1", HTML)]
        assert len(saved.failures) == 1, kept
    path.write_bytes(b"")
    assert "holds no HTML page" in caes("extract", path, "--jobs", 1).stderr


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.warc (1).gz", gzip.compress), ("a", bytes), ("a.warc.gz", bytes), ("a.warc", zstandard.compress)],
)
def test_an_archive_is_known_by_its_content_whatever_its_name(tmp_path, name, pack):
    urls = ["https://a.example/1", "https://a.example/2"]
    (path := tmp_path / name).write_bytes(b"".join(pack(record(url, HTML)) for url in urls))
    assert [page["url"] for page in json.loads(caes("extract", path, "--jobs", 1, "--json").stdout)] == urls


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"PK\x03\x04", "unpack it first"), (b"\x89PNG\r\n\x1a\n\0", "is not HTML")],
)
def test_a_file_of_another_kind_is_refused(tmp_path, content, reason):
    (path := tmp_path / "saved").write_bytes(content)
    done = caes("extract", path)
    assert (done.exit_code, reason in done.stderr) == (1, True)


@pytest.mark.parametrize("content", [HTML.decode().encode("utf-16"), HTML + b"\0", gzip.compress(HTML)])
def test_a_page_with_zero_bytes_is_still_read(tmp_path, content):
    (path := tmp_path / "saved.html").write_bytes(content)
    assert json.loads(caes("extract", path, "--json").stdout)["title"] == "Žltý kôň"
