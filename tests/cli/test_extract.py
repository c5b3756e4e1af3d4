import gzip
import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support import pages
from tests.support.commands import caes, caes_json, caes_process


def write_archive(path, responses):
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, (kind, body) in responses.items():
            headers = StatusAndHeaders("200 OK", [("Content-Type", kind)], protocol="HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=headers)
            )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_of_pages_and_archives_is_read_past_its_bad_files(tmp_path, jobs):
    (tmp_path / "a.HTML").write_bytes(pages.article("Plain").encode("utf-16"))
    (tmp_path / "b.html.gz").write_bytes(gzip.compress(pages.article("Zipped").encode()))
    (tmp_path / "c.html.gz").write_text("not gzip")
    (tmp_path / "d.warc").write_text("not an archive")
    (tmp_path / "notes.css").write_text("no page")
    (tmp_path / "f.md").write_text("# Notes\n\nThe kettle boils a litre in three minutes.")
    slovak = "text/html; charset=windows-1250", pages.article("Žltý kôň").encode("cp1250")
    write_archive(
        tmp_path / "e.warc.gz", {"https://a.example/": slovak, "https://a.example/i": ("image/png", b"\x89")}
    )
    done = caes_process("extract", ".", "--jobs", jobs, "--json", cwd=tmp_path)
    results = [(result["title"], result["url"]) for result in json.loads(done.stdout)]
    assert results == [("Plain", None), ("Zipped", None), ("Žltý kôň", "https://a.example/"), ("Notes", None)]
    assert (done.returncode, [line.split()[4] for line in done.stderr.splitlines()]) == (
        0,
        ["c.html.gz:", "d.warc:"],
    )


def test_one_file_is_shown_as_text_with_no_control_codes(tmp_path):
    (tmp_path / "a.html").write_text(
        pages.product("Orla [red]K2\x1b[2J", specs={"Colour": "red", "Lid": "hinged"})
    )
    shown = caes("extract", tmp_path / "a.html").output
    assert ("Orla [red]K2" in shown, "\x1b" in shown, "hinged" in shown) == (True, False, True)
    assert (
        caes_json("extract", tmp_path / "a.html", "--url", "https://shop.example/a")["site"] == "shop.example"
    )
    assert caes("extract", tmp_path / "b.html").exit_code == 1


def test_an_address_is_fetched_and_not_stored(serve, tmp_path):
    shop = serve({"/": pages.product()})
    assert (
        json.loads(caes_process("extract", shop.url, "--json", cwd=tmp_path).stdout)["product"]["price"]
        == "39.90"
    )
    missing = caes_process("extract", f"{shop.url}/gone", cwd=tmp_path)
    assert (missing.returncode, missing.stderr) == (
        1,
        "caes: The page was dropped: not_found (status 404).\n",
    )
    assert caes_json("runs") == []


def test_a_terminal_that_lacks_a_page_s_letters_still_shows_the_rest(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text(pages.product("Orla Чайник"), encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = caes_process("extract", "a.html", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Orla ??????" in done.stdout
