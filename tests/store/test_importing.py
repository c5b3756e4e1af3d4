import json

import pytest
from fastapi.testclient import TestClient

from caes_spiders.text import user_files
from caes_spiders.web.app import create_app
from tests.support.commands import caes, caes_json

PAGES = [{"url": f"https://my.example/p/{number}", "title": "Čaj"} for number in range(6)]


def test_pages_with_only_a_url_and_a_title_leave_every_command_and_screen_working(tmp_path):
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, PAGES)))
    caes("import", tmp_path / "a.jsonl")
    assert [(one["site"], one["pages"]) for one in caes_json("sources")] == [("my.example", 6)]
    (tmp_path / "a.html").write_text("<h1>Tea</h1>")
    for command in (["extract", tmp_path / "a.html"], ["find", "čaj"], ["export", tmp_path / "a.ttl"]):
        assert caes(*command).exit_code == 0
    with TestClient(create_app(), "http://localhost") as web:
        for path in ("/", "/sources", "/runs/1", "/pages/1", "/search?q=čaj", "/products"):
            assert web.get(path).status_code == 200, path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["\r\n\r\n".join(map(json.dumps, PAGES)), json.dumps(PAGES, indent=1)])
def test_a_file_of_any_size_is_imported(tmp_path, monkeypatch, text, encoding):
    monkeypatch.setattr(user_files, "MAX_FILE_BYTES", 10)
    (tmp_path / "a.json").write_text(text, encoding)
    assert "Pages imported: 6." in caes("import", tmp_path / "a.json").output


def test_a_file_that_is_cut_short_imports_nothing(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(PAGES)[:-20])
    assert "a.json, page 6: " in caes("import", tmp_path / "a.json").output
    assert caes_json("runs") == []
