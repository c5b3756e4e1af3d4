"""What the page-type model sees. Training and prediction share these functions."""

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from caes_spiders.analysis.content.selection import Content
from caes_spiders.analysis.predictors import Ints
from caes_spiders.analysis.structure import count_structure
from caes_spiders.analysis.view import Reading
from caes_spiders.analysis.words import words_of
from caes_spiders.data import phrase_pattern
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared import types_of
from caes_spiders.page.tokens import buckets_of
from caes_spiders.schema.plain import plain_value

FIELDS = ("names", "content names", "address", "title", "headings", "labels", "prose", "declared")
BLOCK_CUES = ("buy", "stock", "code", "details", "sort", "reply", "verdict")
TITLE_CUES = ("review", "best", "search")
CONTENT_FLAGS = {
    "link": Inside.LINK, "heading": Inside.HEADING, "list": Inside.LIST, "table": Inside.TABLE,
    "code": Inside.CODE, "paragraph": Inside.PARAGRAPH, "article": Inside.ARTICLE, "quote": Inside.QUOTE,
}  # fmt: skip
PRICE = re.compile(
    r"[$€£¥₹₴₽₩0-9](?:(?<![0-9]) ?[0-9]|(?<=[0-9])"
    r"(?: ?(?:[$€£₴₽円元원]|,-|zł|kč|kr\b|ft\b|lei|грн|руб|eur|usd|chf|pln|czk)|[.,]\d\d\n))"
)
YEAR_OR_AGO = re.compile(r"2(?<!\w2)0[012]\d\b| ago\b|:(?<=\d:)\d\d")
DIGITS = re.compile(r"\d+")
LABEL_LENGTH, MAX_LABELS, PROSE_LENGTH = 40, 400, 1500
# Blocks after the headline in which a product's own price and button stand.
NEAR_HEADLINE = 25


class Evidence(NamedTuple):
    """Hashed tokens by field, and numbers by name."""

    tokens: dict[str, Ints]
    numbers: dict[str, float]


def gather(reading: Reading) -> Evidence:
    page, title = reading.page, reading.title
    labels = {
        index: block.text.lower()
        for index, block in enumerate(page.blocks)
        if len(block.text) <= LABEL_LENGTH
    }
    heading = f"{title or ''} {page.markup.title[:200]}".lower()
    counts = {name: float(count) for name, count in count_structure(page).items()}
    cues = find_cues(labels)
    numbers = counts | content_numbers(page, reading.content) | repetition_numbers(reading, cues)
    numbers |= cue_numbers(reading, cues)
    numbers |= {f"title {cue}": bool(phrase_pattern("page_types", cue).search(heading)) for cue in TITLE_CUES}
    numbers["declares one product"] = 10 * (0 < len(page.markup.of_type("Product", "ProductGroup")) < 3)
    numbers["title words"] = len((title or "").split())
    return Evidence(find_tokens(reading, heading, labels), numbers)


def find_tokens(reading: Reading, heading: str, labels: dict[int, str]) -> dict[str, Ints]:
    page, content, text = reading.page, reading.content, reading.text or ""
    outline, measures = page.outline, page.measures
    in_content = np.flatnonzero(measures.node_sums(content.scores > 0.3) > 0).tolist()
    headings = [
        page.blocks[i].text[:80] for i in content.kept if outline.flags[page.blocks[i].node] & Inside.HEADING
    ]
    outside_menus = measures.share(Inside.NAV) + measures.share(Inside.FOOTER) < 0.5
    shown = [label for index, label in labels.items() if outside_menus[index]][:MAX_LABELS]
    title_words = words_of(DIGITS.sub(lambda number: "0" * len(number[0]), heading))
    words = {
        "address": address_words(plain_value(page.url or "")),
        "title": [*title_words, *map(" ".join, zip(["", *title_words], title_words, strict=False))],
        "headings": words_of(DIGITS.sub("0", " ".join(headings[:60]))),
        "labels": words_of(DIGITS.sub("0", " ".join(shown))),
        "prose": words_of(text[:PROSE_LENGTH]),
        "declared": plain_value(declared_words(page)),
    }
    names = {"names": page.name_tokens, "content names": [page.name_tokens[node] for node in in_content]}
    buckets = {field: buckets_of(set(found)) for field, found in words.items()}
    buckets |= {field: np.fromiter(set().union(*set(found)), np.intp) for field, found in names.items()}
    return {field: np.sort(buckets[field]) for field in FIELDS}


def address_words(url: str) -> list[str]:
    """Return the words of an address and the shapes of its steps. The site's own name says nothing."""
    if not (parts := re.match(r"https?://([^/?#]*)([^?#]*)\??([^#]*)", unquote(url[:500]).lower())):
        return []
    host, path, query = parts.groups()
    steps = [
        DIGITS.sub(lambda number: "0" * min(len(number[0]), 5), step) for step in path.split("/") if step
    ]
    last = re.findall(r"[^\W_]+", steps[-1]) if steps else []
    return [
        f"steps {min(len(steps), 5)}",
        f"last words {min(len(last), 7)}",
        *(f"host {name}" for name in host.split(".")[:-2] if name.isalpha()),
        *(f"folder {step}" for step in steps[:-1]),
        *(f"end {word}" for word in last[-1:]),
        *(f"ask {name}" for name in re.findall(r"([a-z_]+)=", query)),
        *re.findall(r"[^\W_]+", " ".join(steps)),
    ]


def declared_words(page: Page) -> list[str]:
    meta = page.markup.meta
    types = Counter(name for item in page.markup.items for name in types_of(item))
    return [
        *(f"{name} {'many' if count > 2 else 'few'}" for name, count in types.items()),
        *(
            name
            for name in meta
            if name.startswith(("article:", "product:", "og:price", "author", "twitter:label"))
        ),
        *(f"{name} {meta[name].lower()[:9]}" for name in ("og:type", "generator") if name in meta),
        *(relation for relation in page.markup.links if relation in ("next", "prev", "amphtml")),
    ]


def content_numbers(page: Page, content: Content) -> dict[str, float]:
    """The size and make-up of the main content and its pagelet."""
    measures, kept, pagelet = page.measures, content.kept, content.node
    lengths = measures.lengths[kept]
    total = lengths.sum() + 1
    inside = Counter(page.outline.tags[pagelet : page.outline.ends[pagelet]])
    pagelet_blocks = page.blocks_of(pagelet)
    return {
        "content length": total,
        "content blocks": len(kept),
        "content share": 100 * total / (measures.lengths.sum() + 1),
        "content doubt": 100 - 100 * (content.scores[kept] @ lengths) / total,
        "content prose": 100 * lengths[lengths > 200].sum() / total,
        "content labels": 100 * lengths[lengths < LABEL_LENGTH].sum() / total,
        "content density": 100 * len(kept) / (len(pagelet_blocks) + 1),
        "longest block": lengths.max(initial=0),
        "median block": np.median(lengths) if kept else 0,
        **{
            f"content {name}": 100 * (measures.share(flag)[kept] @ lengths) / total
            for name, flag in CONTENT_FLAGS.items()
        },
        **{
            f"content {kind}": 1000 * measures.kinds[kind][kept].sum() / total
            for kind in ("digit", "capital", "stop", "money")
        },
        **{
            f"pagelet {tag}": inside[tag]
            for tag in ("a", "img", "button", "input", "select", "time", "h2", "h3", "article", "pre")
        },
    }


def repetition_numbers(reading: Reading, cues: dict[str, Ints]) -> dict[str, float]:
    """How much of the content stands in the best run of like siblings: cards, posts or sections."""
    outline, measures = reading.page.outline, reading.page.measures
    content = measures.lengths * reading.content.scores
    mass, links = measures.node_sums(content), measures.node_sums(content * measures.share(Inside.LINK))
    sizes = measures.node_high - measures.node_low
    runs: dict[tuple[int, str, str], list[int]] = {}
    for node in np.flatnonzero(sizes > 1).tolist():
        runs.setdefault((outline.depths[node], outline.tags[node], outline.classes[node][:12]), []).append(
            node
        )
    best = max(
        (run for run in runs.values() if len(run) > 2),
        key=lambda run: mass[run].sum() - 2 * mass[run].max(),
        default=[],
    )
    priced = measures.node_sums(np.bincount(cues["price"], minlength=measures.count) > 0)
    headed = measures.node_sums(measures.share(Inside.HEADING) * measures.share(Inside.LINK))
    return {
        "run records": len(best),
        "run share": 100 * mass[best].sum() / (content.sum() + 1),
        "run links": 100 * links[best].sum() / (mass[best].sum() + 1),
        "run record length": mass[best].sum() / (len(best) + 1),
        "run record blocks": sizes[best].sum() / (len(best) + 1),
        "run linked headings": 100 * (headed[best] > 0).sum() / (len(best) + 1),
        "run priced": 100 * (priced[best] > 0).sum() / (len(best) + 1),
        **card_numbers(reading, [run for run in runs.values() if len(run) > 1], priced, cues["price"]),
    }


def card_numbers(reading: Reading, runs: list[list[int]], priced: Ints, prices: Ints) -> dict[str, float]:
    """Whether priced cards are the page's subject, or suggestions that follow a price of its own."""
    measures, headline = reading.page.measures, reading.headline.block
    is_card = (priced > 0) & (priced < 4) & (measures.node_sums(measures.share(Inside.LINK)) > 0)
    lists = [cards for run in runs if len(cards := [node for node in run if is_card[node]]) > 1]
    in_cards = measures.covering([node for cards in lists for node in cards]) > 0
    first = headline + int(np.argmax(np.append(in_cards[headline:], True)))
    own = ((prices >= headline - 3) & (prices < min(first, headline + NEAR_HEADLINE))).sum()
    has_cards = first < measures.count
    return {
        "own price": 10 * bool(own),
        "cards first": 10 * (has_cards and not own),
        "cards after own price": 10 * (has_cards and bool(own)),
    }


def find_cues(labels: dict[int, str]) -> dict[str, Ints]:
    """Return the blocks in which each kind of telling word stands, once for each time."""
    cues = match_blocks(
        labels, {"price": PRICE, "date": YEAR_OR_AGO, "any": phrase_pattern("page_types", *BLOCK_CUES)}
    )
    telling = {index: labels[index] for index in cues.pop("any").tolist()}
    return match_blocks(telling, {cue: phrase_pattern("page_types", cue) for cue in BLOCK_CUES}) | cues


def match_blocks(labels: dict[int, str], patterns: dict[str, re.Pattern[str]]) -> dict[str, Ints]:
    indexes = np.array(list(labels), dtype=np.intp)
    joined, ends = "\n".join(labels.values()) + "\n", np.cumsum([len(label) + 1 for label in labels.values()])
    return {
        name: indexes[ends.searchsorted([match.start() for match in pattern.finditer(joined)], "right")]
        for name, pattern in patterns.items()
    }


def cue_numbers(reading: Reading, cues: dict[str, Ints]) -> dict[str, float]:
    """How often prices, dates and telling words occur: in all, in the content, and under the headline."""
    page, content, headline = reading.page, reading.content, reading.headline.block
    numbers: dict[str, float] = {"headlines": len(page.nodes("h1"))}
    for cue, found in cues.items():
        numbers[f"{cue} all"] = len(found)
        numbers[f"{cue} content"] = content.scores[found].sum()
        numbers[f"{cue} near"] = ((found >= headline - 3) & (found < headline + NEAR_HEADLINE)).sum()
    return numbers
