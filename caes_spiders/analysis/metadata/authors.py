"""A page's authors."""

import re
from collections.abc import Iterator
from itertools import chain

from caes_spiders.analysis.headline import names_site
from caes_spiders.analysis.metadata.names import MAX_NAMES, lead_pattern, names_in
from caes_spiders.analysis.works import written_works
from caes_spiders.data import load_data, phrase_pattern
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.declared import as_list, text_at

AUTHOR_NAME = re.compile(r"author|byline|username|autor|auteur|writer", re.IGNORECASE)
AUTHOR_PAGE = re.compile(r"/(?:authors?|autor(?:en|es)?|auteurs?|contributors?|writers?|staff|byline)/[^/?#]")
# A byline's element has no more blocks than this, and stands no more elements above its text.
BYLINE_BLOCKS = BYLINE_REACH = 3


def find_authors(page: Page, byline: list[int]) -> list[str]:
    """Return the first names that are not just the site's, or else the site's own where it is declared."""
    sources = chain(declared_authors(page), shown_authors(page, byline))
    fallback: list[str] = []
    for names in sources:
        if any(not is_publisher(page, name) for name in names):
            return list(dict.fromkeys(names))
        fallback = fallback or names
    return fallback


def is_publisher(page: Page, name: str) -> bool:
    return names_site(page, name) or names_site(page, name.partition(" ")[0])


def declared_authors(page: Page) -> Iterator[list[str]]:
    declared = page.declared
    for work in written_works(page):
        authors = [declared.resolved(one) or {"name": one} for one in as_list(work.get("author"))[:MAX_NAMES]]
        stated = [text_at(author, "name") or full_name(author) for author in authors]
        yield [name for text in stated for name in names_in(text)]
    for tag in load_data("metadata")["tags"]["author"]:
        contents = declared.all_meta.get(tag, [])[:MAX_NAMES]
        if tag.startswith(("citation", "dc")):  # "Surname, Given", one tag an author
            contents = [
                " ".join(content.split(", ")[::-1]) if content.count(",") == 1 else content
                for content in contents
            ]
        yield [name for content in contents for name in names_in(content)]


def full_name(person: dict[str, object]) -> str:
    return " ".join(filter(None, (text_at(person, "givenName"), text_at(person, "familyName"))))


def is_sentence(text: str) -> bool:
    """Tell "By Monday the river had risen." from a byline."""
    words = text.split()
    return text.endswith((".", "?", "!")) and 2 * sum(word.islower() for word in words) > len(words)


def shown_authors(page: Page, near: list[int]) -> Iterator[list[str]]:
    byline = [index for index in near if not is_sentence(page.blocks[index].text)]
    for index in byline:
        if (lead := lead_pattern().search(text := page.blocks[index].text)) and opens_byline(
            text[: lead.start()]
        ):
            following = page.blocks[index + 1 : index + 2] if lead.end() == len(text) else []
            yield linked_authors(page, index) or names_in(
                following[0].text if following else text, is_shown=True
            )
    yield from (linked_authors(page, index) for index in byline)
    for node in byline_nodes(page, byline):
        naming = " ".join([page.outline.classes[node], page.attribute(node, "itemprop")])
        if AUTHOR_NAME.search(naming):
            blocks = page.blocks_of(node)
            texts = (
                [page.blocks[index].text for index in blocks[:2]] if len(blocks) > 1 else [page.text_of(node)]
            )
            yield from (names_in(text, is_shown=True) for text in texts)
    meta = page.declared.meta
    if lead_pattern().fullmatch(meta.get("twitter:label1", "")):
        yield names_in(meta.get("twitter:data1", ""))


def opens_byline(before: str) -> bool:
    """Tell whether "by" leads an author after these words, such as a day, rather than a photographer."""
    before = before.lower().strip()
    is_dated = any(map(str.isdigit, before)) and (
        before[-1].isdigit() or not before[-1].isalpha() or before.endswith(("am", "pm"))
    )
    return not before or is_dated or bool(phrase_pattern("metadata", "posted").match(before))


def linked_authors(page: Page, index: int) -> list[str]:
    """Return the names in a block's links to authors' pages."""
    outline, block = page.outline, page.blocks[index]
    last = outline.run_nodes[block.stop - 1]
    links = page.within("a", block.node, max(last, outline.run_nodes[block.start]) + 1)
    return [
        name
        for link in links
        if index in page.blocks_of(link)[:1]
        and not outline.flags[link] & (FURNITURE | Inside.ASIDE)
        and ("author" in page.attribute(link, "rel") or AUTHOR_PAGE.search(page.attribute(link, "href")))
        for name in names_in(
            block.text if len(page.blocks_of(link)) > 1 else page.text_of(link), is_shown=True
        )
    ]


def byline_nodes(page: Page, byline: list[int]) -> Iterator[int]:
    """Yield the nodes that hold these blocks' text, innermost first."""
    parents = page.outline.parents
    for index in byline:
        for node in page.outline.run_nodes[page.blocks[index].start : page.blocks[index].stop]:
            for _ in range(BYLINE_REACH):
                if node > 0 and len(page.blocks_of(node)) <= BYLINE_BLOCKS:
                    yield node
                    node = parents[node]
