import pytest
from scrapy.http import TextResponse

from caes_spiders import extract
from caes_spiders.page.media_types import is_readable

GUIDE = """# Descaling

Use **citric acid**, as [the maker](care.html) says.

- Fill
- Boil

| Size | Time |
| --- | --- |
| 1 l | 4 min |

```python
if hot:
    pour()
```"""
URL = "https://kettles.example/docs/guide"


@pytest.mark.parametrize(
    "saved", [GUIDE, GUIDE.encode("utf-8-sig"), GUIDE.replace("\n", "\r\n").encode("utf-16")]
)
def test_markdown_comes_back_as_it_was(saved):
    result = extract(saved, URL)
    assert result.markdown == GUIDE.replace("care.html", "https://kettles.example/docs/care.html")
    assert result.title == "Descaling"
    assert result.tables == [{"caption": None, "rows": [["Size", "Time"], ["1 l", "4 min"]]}]


def test_front_matter_is_metadata():
    result = extract('---\ntitle: "Descaling"\nauthor: Ann Lee\ndate: 2026-03-04\n---\nUse citric acid.\n')
    assert (result.title, result.author, result.published) == ("Descaling", "Ann Lee", "2026-03-04")
    assert result.text == "Use citric acid."


def test_plain_text_keeps_its_paragraphs_lines_and_angle_brackets():
    wrapped = "Write to <ann@kettles.example> or put the word in a <b>tag</b>, and\nwe will answer."
    response = TextResponse(
        URL, headers={"Content-Type": "text/plain"}, body=f"Notes\n\n{wrapped}\n\nMilk\nTea\n".encode()
    )
    result = extract(response)
    assert result.text.split("\n") == ["Notes", wrapped.replace("\n", " "), "Milk", "Tea"]
    assert result.title == "Notes"


def test_a_page_that_shows_a_markdown_file_is_html():
    assert extract("<!doctype html><p># Not a heading</p>", f"{URL}.md").markdown == "\\# Not a heading"


@pytest.mark.parametrize(
    ("body", "content_type", "is_read"),
    [
        (b"%PDF-1.7", "application/octet-stream", True),
        (b"Notes", "text/plain", True),
        (b"<p>Notes", "application/pdf", True),
        (b'{"a": 1}', "text/plain", False),
        (b"https://a.example/1\nhttps://a.example/2\n", "text/plain", False),
        (bytes(range(256)), "text/plain", False),
        (b"p { color: red }", "text/css", False),
    ],
)
def test_other_files_are_told_from_pages(body, content_type, is_read):
    assert is_readable(body, URL, content_type) == is_read
