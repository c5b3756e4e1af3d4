"""Plain text and Markdown as HTML, so that the rest of CaES reads them as it reads any page."""

import re
from html import escape
from textwrap import dedent

from caes_spiders.page.converted import converted_html, failed_html

MAX_LENGTH = 2_000_000
FRONT_MATTER = re.compile(r"---\n(\w+:.*\n(?:.*\n){0,100}?)(?:---|\.\.\.)\n")
FRONT_FIELD = re.compile(r"^(title|author|date|description): *[\"']?(.*?)[\"']?$", re.MULTILINE)
MARKDOWN_SIGN = re.compile(r"\A\s*# \S|^(?:#{2,6} \S|```|\| ?:?-{3})", re.MULTILINE)
# A line this long was wrapped, and its paragraph goes on. A title is no longer than the second.
WRAPPED_LENGTH, TITLE_LENGTH = 50, 100
LAID_OUT = re.compile(r"\S(?: {3}|\t)|\n\s")


def text_as_html(text: str, *, is_markdown: bool) -> str:
    """Return a text as HTML. One with Markdown's headings, fences or tables is taken for Markdown."""
    if len(text) > MAX_LENGTH:
        return failed_html("text", "too_large")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    return markdown_html(text) if is_markdown or MARKDOWN_SIGN.search(text) else plain_html(text)


def markdown_html(text: str) -> str:
    from markdown_it import MarkdownIt

    front = FRONT_MATTER.match(text)
    stated = dict(FRONT_FIELD.findall(front[1])) if front else {}
    body = MarkdownIt().enable(["table", "strikethrough"]).render(text[front.end() :] if front else text)
    return converted_html("markdown", body, stated.pop("title", ""), stated)


def plain_html(text: str) -> str:
    paragraphs = [part.strip("\n").rstrip() for part in re.split(r"\n[^\S\n]*\n", text) if part.strip()]
    first = paragraphs[0].strip() if len(paragraphs) > 1 else ""
    title = first if "\n" not in first and len(first) <= TITLE_LENGTH else ""
    return converted_html("text", "\n".join(map(paragraph_html, paragraphs)), title)


def paragraph_html(text: str) -> str:
    """Wrapped lines are one paragraph. Others stay apart, and a layout made with spaces is kept."""
    lines = dedent(text).split("\n")
    if len(lines) > 1 and LAID_OUT.search("\n".join(lines)):
        return f"<pre>{escape(text)}</pre>"
    is_wrapped = all(len(line) >= WRAPPED_LENGTH for line in lines[:-1])
    return "".join(f"<p>{escape(line)}</p>" for line in ([text] if is_wrapped else lines))
