"""The product's name, and the place where the page shows it."""

from collections.abc import Iterator
from math import log1p

from caes_spiders.content.headline import bare_title, names_site
from caes_spiders.fields.candidates import Candidate, Decision, Scorer, flags
from caes_spiders.fields.candidates.features import NodeFeatures
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.stated import Stated
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared.marked_things import plain_text
from caes_spiders.page.declared.own_product import TITLE_SEPARATOR, likeness, words_of
from caes_spiders.text.stems import Stems

MAX_LENGTH, MAX_HEADINGS, MAX_BLOCKS = 300, 5, 6
# A block is a candidate where its words are this like those of a title or a stated name.
LEAST_LIKENESS = 0.5


def find_focus(page: Page, stated: Stated, scorer: Scorer) -> tuple[Focus, Decision] | None:
    """Return the place of the product's name, and that name, or None where the page names nothing."""
    nodes = NodeFeatures(page)
    names = list(stated_names(page, stated))
    shown = shown_names(nodes, [words_of(name.value) for name in names])
    candidates = described(page, names + shown)
    # A page that has any name has a product, so "none" is no answer here.
    name = scorer.decide("name", candidates)
    if name.candidate is None and (ranking := scorer.rank("name", candidates)):
        name = Decision(*ranking[0])
    if (chosen := name.candidate) is None:
        return None
    words = [words_of(chosen.value)]
    places = [place(one, likeness(words_of(one.value), words)) for one in shown]
    anchor = chosen if chosen.node is not None and chosen not in shown else scorer.choose("headline", places)
    node = anchor.node if anchor and anchor.node is not None else first_node(page)
    return Focus(nodes, chosen.value, node), name


def place(name: Candidate, like: float) -> Candidate:
    """Return a shown name as a candidate for the headline, which the other fields stand near."""
    return Candidate("headline", str(name.node), name.source, name.features | {"like name": like}, name.node)


def first_node(page: Page) -> int:
    return next(iter(page.nodes("h1") or page.nodes("main") or page.nodes("body")), 0)


def stated_names(page: Page, stated: Stated) -> Iterator[Candidate]:
    for statement in stated.statements:
        if name := statement.whole.name:
            yield Candidate("name", name[:MAX_LENGTH], statement.source)
    yield from stated.in_data("name")[:2]
    titles = {"title": page.declared.title, "meta": page.declared.meta.get("og:title")}
    for source, written in titles.items():
        if title := (plain_text(written) or "")[:MAX_LENGTH]:
            parts = [part.strip() for part in TITLE_SEPARATOR.split(title)]
            own = [part for part in parts if part and not names_site(page, part)]
            if len(parts) == 1 or (source == "meta" and len(own) == len(parts)):
                yield Candidate("name", title, source)
            if len(parts) > 1 and own:
                yield Candidate("name", own[0], f"{source} part")
    if bare := bare_title(page):
        yield Candidate("name", bare, "bare title")


def shown_names(nodes: NodeFeatures, names: list[frozenset[str]]) -> list[Candidate]:
    """Return the first headings, and the blocks that are most like a stated name."""
    page = nodes.page
    headings = page.nodes("h1")[:MAX_HEADINGS] or page.nodes("h2")[:MAX_HEADINGS]
    texts = {node: page.text_of(node) for node in headings}
    for index in blocks_like(page, names):
        block = page.blocks[index]
        texts.setdefault(block.node, block.text)
    return [
        Candidate("name", text[:MAX_LENGTH], "text", shown_features(nodes, node, rank), node)
        for rank, (node, text) in enumerate(sorted(texts.items()))
        if text
    ]


def blocks_like(page: Page, names: list[frozenset[str]]) -> list[int]:
    # Only a block that holds some name's longest word is worth comparing.
    keywords = {max(sorted(words), key=len) for words in names if words}
    rated = []
    for index in Stems(keywords).holders(page.measures.texts):
        block = page.blocks[index]
        if len(block.text) <= MAX_LENGTH and any(map(block.text.lower().__contains__, keywords)):
            place = page.outline.flags[page.outline.run_nodes[block.start]]
            if (like := likeness(words_of(block.text), names)) >= LEAST_LIKENESS:
                rated.append((bool(place & Inside.LINK), -like - bool(place & Inside.HEADING), index))
    return [index for *_, index in sorted(rated)[:MAX_BLOCKS]]


def shown_features(nodes: NodeFeatures, node: int, rank: int) -> dict[str, float]:
    page, outline = nodes.page, nodes.page.outline
    first_run, block = outline.starts[node], nodes.block_at(node)
    after = [one.text for one in page.blocks[block + 1 : block + 12] if len(one.text) < 40]
    inner = outline.flags[outline.run_nodes[first_run]] if first_run < outline.stops[node] else 0
    return {
        **nodes.of(node),
        "later name": log1p(rank),
        "far down": block / max(len(page.blocks), 1),
        **flags(
            {
                "text in link": inner & Inside.LINK,
                "only h1": page.nodes("h1") == [node],
                "amount after": any(
                    any(map(str.isdigit, text)) and ("," in text or "." in text) for text in after
                ),
                "several blocks": len(page.blocks_of(node)) > 1,
            }
        ),
    }


def described(page: Page, candidates: list[Candidate]) -> list[Candidate]:
    """Add how like each name is to the other sources' names and to the URL."""
    words = [words_of(candidate.value) for candidate in candidates]
    by_source: dict[str, list[frozenset[str]]] = {}
    for candidate, own in zip(candidates, words, strict=True):
        is_h1 = "in h1" in candidate.features
        by_source.setdefault("h1" if is_h1 else candidate.source, []).append(own)
    by_source["URL"] = [
        words_of(max((page.known_url or "").partition("?")[0].split("/")[3:] or [""], key=len))
    ]
    site = words_of(f"{page.declared.meta.get('og:site_name', '')} {(page.site or '').partition('.')[0]}")
    for candidate, own in zip(candidates, words, strict=True):
        candidate.features |= {
            f"like {source}": likeness(own, others) for source, others in by_source.items()
        }
        candidate.features |= flags(
            {
                "is site": names_site(page, candidate.value),
                "has site": site and site <= own,
                "one word": len(own) == 1,
                "very long": len(own) > 22,
                "has separator": "|" in candidate.value,
                "cut short": candidate.value.endswith(("...", "…")),
            }
        )
    return candidates
