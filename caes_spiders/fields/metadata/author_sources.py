"""Who may have written a page: the names that it declares, and those that it shows where bylines stand."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from caes_spiders.content.works import written_works
from caes_spiders.fields.metadata.person_names import MAX_NAMES, is_personal, lead_pattern, names_in
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared import as_list, text_at, types_of
from caes_spiders.page.outline import Block
from caes_spiders.text.data import load_data, markup_pattern, phrase_pattern

# A byline's element has no more blocks than this, and stands no more elements above its text.
BYLINE_BLOCKS = BYLINE_REACH = 3
# These meta tags have "Surname, Given", one tag an author.
SCHOLARLY_TAGS = ("citation", "dc")
# A name with nothing to mark it stands among this many runs at the start of its block.
PLAIN_RUNS = 4
NAME_OPENING = regex.compile(r"\p{Lu}\S* (?:\p{Ll}{2,3} )*\p{Lu}|\p{Lo}")
SEPARATOR = re.compile(r"[|•·⋅]| [-–—/] ")


class Mention(NamedTuple):
    names: list[str]
    source: str
    block: int | None = None
    node: int | None = None


def declared_mentions(page: Page) -> Iterator[Mention]:
    declared = page.declared
    for work in written_works(page):
        authors = [declared.resolved(one) or {"name": one} for one in as_list(work.get("author"))[:MAX_NAMES]]
        names = [name for one in authors for name in names_in(text_at(one, "name") or full_name(one))]
        is_body = all("Organization" in " ".join(types_of(one)) for one in authors)
        yield Mention(names, "declared body" if is_body else "declared")
    for tag in load_data("metadata")["tags"]["author"]:
        contents = declared.all_meta.get(tag, [])[:MAX_NAMES]
        if is_scholarly := tag.startswith(SCHOLARLY_TAGS):
            contents = [" ".join(one.split(", ")[::-1]) if one.count(",") == 1 else one for one in contents]
        yield Mention(
            [name for one in contents for name in names_in(one)], "cited" if is_scholarly else "meta"
        )
    if lead_pattern().fullmatch(declared.meta.get("twitter:label1", "")):
        yield Mention(names_in(declared.meta.get("twitter:data1", "")), "meta")


def full_name(person: dict[str, object]) -> str:
    return " ".join(filter(None, (text_at(person, "givenName"), text_at(person, "familyName"))))


def shown_mentions(page: Page, index: int) -> Iterator[Mention]:
    """Yield the names in a block: after "By", in links to authors' pages, marked as authors, or unmarked."""
    block = page.blocks[index]
    if is_sentence(block.text):
        return
    linked = linked_names(page, index)
    if (lead := lead_pattern().search(block.text)) and opens_byline(block.text[: lead.start()]):
        following = page.blocks[index + 1 : index + 2] if lead.end() == len(block.text) else []
        names = names_in(following[0].text if following else block.text, is_shown=True)
        yield Mention(names, "led", index, block.node)
    yield Mention(linked, "linked", index, block.node)
    for node in marked_nodes(page, index):
        text = page.text_of(node) if len(page.blocks_of(node)) == 1 else block.text
        yield Mention(names_in(text, is_shown=True), "marked", index, node)
    if not page.outline.flags[block.node] & (Inside.LIST | Inside.FOOTER):
        yield from (Mention(names, "unmarked", index, block.node) for names in unmarked_names(page, block))


def unmarked_names(page: Page, block: Block) -> Iterator[list[str]]:
    """Yield what looks like people's names at the start of a block's parts."""
    runs = page.outline.runs[block.start : min(block.stop, block.start + PLAIN_RUNS)]
    for text in dict.fromkeys(map(str.strip, [*SEPARATOR.split(block.text)[:PLAIN_RUNS], *runs])):
        if NAME_OPENING.match(text) and (names := names_in(text, is_shown=True)) and is_personal(names[0]):
            yield names


def is_sentence(text: str) -> bool:
    """Tell "By Monday the river had risen." from a byline."""
    words = text.split()
    return text.endswith((".", "?", "!")) and 2 * sum(word.islower() for word in words) > len(words)


def opens_byline(before: str) -> bool:
    """Tell whether "by" leads an author after these words, such as a day, rather than a photographer."""
    before = before.lower().strip()
    is_dated = any(map(str.isdigit, before)) and (not before[-1].isalpha() or before.endswith(("am", "pm")))
    return not before or is_dated or bool(phrase_pattern("metadata", "posted").match(before))


def linked_names(page: Page, index: int) -> list[str]:
    """Return the names in a block's links to authors' pages."""
    outline, block = page.outline, page.blocks[index]
    last = max(outline.run_nodes[block.start], outline.run_nodes[block.stop - 1])
    links = [
        link
        for link in page.within("a", block.node, last + 1)
        if "author" in page.attribute(link, "rel")
        or markup_pattern("metadata", "author_page").search(page.attribute(link, "href"))
    ]
    texts = [
        block.text if len(page.blocks_of(link)) > 1 else page.text_of(link)
        for link in links
        if index in page.blocks_of(link)[:1]
    ]
    return [name for text in texts for name in names_in(text, is_shown=True)]


def marked_nodes(page: Page, index: int) -> set[int]:
    """Return, for each run of a block, the innermost small node around it that the markup calls an author."""
    outline, block, marked = page.outline, page.blocks[index], set()
    properties = page.values_of("itemprop")
    for node in set(outline.run_nodes[block.start : block.stop]):
        for _ in range(BYLINE_REACH):
            if names_author(outline.classes[node], properties.get(node, "")):
                marked.update([node] if len(page.blocks_of(node)) <= BYLINE_BLOCKS else [])
                break
            node = max(outline.parents[node], 0)
    return marked


@lru_cache(maxsize=256)
def names_author(classes: str, properties: str) -> bool:
    """Neighbouring blocks ask this of the same ancestors."""
    return markup_pattern("metadata", "author").search(f"{classes} {properties}".lower()) is not None
