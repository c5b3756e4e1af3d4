import json

import pytest

from caes_spiders.text import user_files
from tests.support.commands import caes, caes_json

PAGES = [{"url": f"https://my.example/p/{number}", "title": "Čaj"} for number in range(6)]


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
