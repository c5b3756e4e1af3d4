"""Where a page has listings of code, and in which language."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from caes_spiders.content.writing.node_search import nearest, outermost, with_class
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import load_data, markup_pattern

KEEPS_SPACES = re.compile(r"white-space\s*:\s*pre(?!-line)|whitespace-pre(?!-line)")
MONOSPACE = markup_pattern("markup_words", "monospace")
NUMBERS = re.compile(r"\s*\d[\d\s.:|]*")
# A listing's language may be named this many elements above it.
LANGUAGE_REACH = 4


@cache
def pattern(key: str) -> re.Pattern[str]:
    return re.compile(load_data("writing")["code"][key], re.IGNORECASE)


def find_listings(page: Page) -> list[int]:
    """Return the nodes that each hold one whole listing."""
    outline = page.outline
    nodes = [*page.nodes("pre"), *with_class(page, load_data("writing")["code"]["listings"])]
    nodes += [node for node in page.nodes("code") if is_block_of_code(page, node)]
    styled = [node for node, style in page.values_of("style").items() if "white-space" in style]
    nodes += [node for node in styled if is_styled_as_code(page, node)]
    tables = {nearest(page, node, "table") for node in nodes if outline.flags[node] & Inside.TABLE}
    nodes += [table for table in tables if table is not None and numbers_lines(page, table)]
    return [node for node in outermost(page, nodes) if outline.stops[node] > outline.starts[node]]


def is_block_of_code(page: Page, node: int) -> bool:
    """Tell whether a `code` element outside any `pre` is a listing, rather than words in a sentence."""
    outline = page.outline
    if outline.flags[node] & Inside.PRE or not (blocks := page.blocks_of(node)):
        return False
    start, stop = page.blocks[blocks[0]].start, page.blocks[blocks[-1]].stop
    if (start, stop) != (outline.starts[node], outline.stops[node]):
        return False
    has_lines = len(blocks) > 1 or any("\n" in run.strip() for run in outline.runs[start:stop])
    is_broken = any(run[0] == "\n" or run[-1] == "\n" for run in outline.runs[start + 1 : stop - 1])
    looks = f"{page.attribute(node, 'style')} {outline.classes[node]}"
    is_styled = not outline.flags[node] & (Inside.TABLE | Inside.PARAGRAPH) and KEEPS_SPACES.search(looks)
    return bool(has_lines or is_broken or is_styled or page.within("br", node, outline.ends[node]))


def is_styled_as_code(page: Page, node: int) -> bool:
    """Editors set `white-space: pre-wrap` on prose too, so it takes a typeface or a name as well."""
    if page.outline.tags[node] != "div" or not KEEPS_SPACES.search(style := page.attribute(node, "style")):
        return False
    is_prose = "pre-wrap" in style and "code" not in page.outline.classes[node].lower()
    return bool(MONOSPACE.search(style)) or not is_prose


def numbers_lines(page: Page, table: int) -> bool:
    """Tell whether a table only sets line numbers beside code."""
    cells = page.within("td", table, page.outline.ends[table])
    if not cells or len(cells) % 2 or page.within("th", table, page.outline.ends[table]):
        return False
    return all(NUMBERS.fullmatch(page.text_of(cell) or "0") for cell in cells[::2])


def listing_language(page: Page, node: int) -> str:
    """Return the language that the markup in or around a listing names, or else an empty string."""
    inner = page.within("code", node, page.outline.ends[node])[-1:]
    inner += page.within("pre", node + 1, page.outline.ends[node])[-1:]
    unnamed = load_data("writing")["code"]["no_language"]
    for one in (*inner, node, *islice(page.ancestors(node), LANGUAGE_REACH)):
        for name in map(str.lower, language_names(page, one, is_inside=one >= node)):
            if name not in unnamed and re.fullmatch(r"[\w+#.-]{1,24}", name):
                return name
    return ""


def language_names(page: Page, node: int, is_inside: bool) -> Iterator[str]:
    known = load_data("writing")["code"]
    attributes, classes = page.attributes(node), page.outline.classes[node]
    for key in known["language_attributes"]:
        name = attributes.get(key, "")
        # These also name the language of prose.
        if name and (
            name.lower() in known["languages"] or (is_inside and key != "lang") or "language" in key
        ):
            yield name
    for name in pattern("language").findall(classes):
        if (
            is_inside
            or name.lower().rstrip("3") in known["languages"]
            or f"language-{name}" in classes
            or "notranslate" in classes
        ):
            yield name
    names = classes.split()
    if is_inside or not set(names).isdisjoint(known["named_beside"]):
        yield from (name for name in names if name in known["languages"])
