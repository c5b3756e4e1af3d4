"""How much of the source's structure comes back when markdown-it-py renders the Markdown.

The source is read here with lxml alone, so no rule of the writer's is taken on trust. A part of the source
counts where the labelled text has its words, so a part that the content model drops is a miss too.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from lxml import html
from markdown_it import MarkdownIt

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders.schema.plain import plain_value

RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# A part with fewer letters and digits than this could be in the labelled text by chance.
LEAST_LENGTH = 12


def figures(run: Run) -> Iterator[Figure]:
    found: dict[str, list[Any]] = {name: [] for name in READERS}
    languages = []
    for example, result in run.results("content") + run.results("longform"):
        source, rendered = parsed(example.html()), parsed(RENDERER.render(result.markdown or ""))
        label, text = squeezed(example.labels["text"]), squeezed(result.text)
        for name, read in READERS.items():
            given = {form for _, form in read(rendered)}
            for words, form in dict.fromkeys(read(source)):
                if len(words) >= LEAST_LENGTH and words in label:
                    found[name].append((form in given, words in text, example, repr(form)[:150]))
        if example.labels.get("page_type") == "documentation":
            languages += [("class" in code.attrib, example, "") for code in rendered.iterfind(".//pre/code")]
    for name, parts in found.items():
        yield mean_figure(f"Markdown: {name}", [(right, e, note) for right, _, e, note in parts])
        yield mean_figure(
            f"Markdown: {name}, if kept", [(r, e, note) for r, kept, e, note in parts if kept or r]
        )
    yield mean_figure("Markdown: fences with a language", languages)


def parsed(source: str) -> Any:
    root = html.document_fromstring(
        f"<html>{source}".encode(), html.HTMLParser(encoding="utf-8", huge_tree=True)
    )
    for element in list(root.iter("script", "style", "button", "svg", "template")):
        element.drop_tree()
    return root


def code_blocks(root: Any) -> Iterator[tuple[str, Any]]:
    """Yield each `pre` as its lines, with their indentation and blank lines."""
    for pre in root.xpath("//pre[not(.//pre)]"):
        for line_break in pre.iter("br"):
            line_break.text = "\n"
        lines = pre.xpath("(.|code)/*[self::div or contains(concat(' ', @class, ' '), ' line ')]")
        text = pre.text_content()
        if len(lines) > 1 and text.count("\n") < len(lines) - 1:
            text = "\n".join(line.text_content().removesuffix("\n") for line in lines)
        text = re.sub(r"\A\s*\n", "", plain_value(text).replace("\xa0", " ").rstrip())
        code = [line.rstrip() for line in text.split("\n")]
        if len(code) > 1 and all(line.startswith(str(number)) for number, line in enumerate(code, 1)):
            code = [line.removeprefix(str(number)) for number, line in enumerate(code, 1)]
        if not "".join(text.split()).isdigit():  # a column of line numbers
            yield squeezed(text), tuple(code)


def table_rows(root: Any) -> Iterator[tuple[str, Any]]:
    """Yield the cells with text of each row, in tables of several rows and columns that hold no table."""
    for row in root.xpath("//table[not(.//table or .//*[@rowspan > 1])][count(.//tr) > 1]//tr"):
        cells = tuple(filter(None, (squeezed(cell.text_content()) for cell in row.iter("td", "th"))))
        if len(cells) > 1:
            yield "".join(cells), cells


def headings(root: Any) -> Iterator[tuple[str, Any]]:
    """Yield each heading with its level. Of those with the same words, as in a teaser, the last stands."""
    levels = {squeezed(heading.text_content()): heading.tag for heading in root.iter(*HEADINGS)}
    return ((words, (tag, words)) for words, tag in levels.items())


def list_items(root: Any) -> Iterator[tuple[str, Any]]:
    """Yield each item that holds only a line of text, with its kind of list and whether that is nested."""
    for item in root.xpath("//li[not(.//li or .//div or .//a or .//pre)]"):
        words = squeezed(item.text_content())
        yield words, (item.getparent().tag, bool(item.xpath("ancestor::li")), words)


READERS: dict[str, Callable[[Any], Iterator[tuple[str, Any]]]] = {
    "code blocks": code_blocks,
    "table rows": table_rows,
    "headings": headings,
    "list items": list_items,
}
