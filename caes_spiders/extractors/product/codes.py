"""A product's codes and brand, from their labels on the page and wherever else shops keep them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from urllib.parse import urlsplit

from caes_spiders.analysis.ranking import Features, chances
from caes_spiders.data import branching, phrases
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.extractors.product.state import State
from caes_spiders.page import FURNITURE
from caes_spiders.page.gtin import valid_gtin
from caes_spiders.profile import Profile
from caes_spiders.schema.result import Product

KINDS = ("mpn", "gtin", "sku", "brand")
CODE = re.compile(r"(?=[^\s]*\d)[A-Za-z0-9][A-Za-z0-9./_-]{1,38}[A-Za-z0-9](?: \d{3,4}\b)*")
ADDRESS_CODE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]{0,8}\d)[A-Za-z0-9]{4,20}(?![A-Za-z0-9])")
LONG_NUMBER = re.compile(r"\d{6,20}")
SKU_NAME = re.compile(
    r"sku|(?:product|item|article|art)[-_]{0,2}(?:id|code|number|nr|no|ref|identifier)\b", re.IGNORECASE
)
SOURCES = ("declared", "mpn", "label", "named", "script", "script id", "field", "address")
LEAST_CHANCE = 0.25
MAX_LINE_LENGTH, MAX_BRAND_LENGTH, PER_SOURCE = 160, 40, 3


@cache
def label_kinds() -> dict[str, str]:
    return {label: kind for kind in reversed(KINDS) for label in phrases("shop", kind)}


@cache
def label_pattern() -> re.Pattern[str]:
    labels = branching(sorted(label_kinds()))
    return re.compile(rf"(?:^|[|(,;•] ?|(?<=\d) )({labels})(?![a-zà-žа-я])([ .:：#№°]*)")


def labelled_values(focus: Focus) -> dict[str, list[str]]:
    """Return the values that follow a known label, by kind, those after the headline first."""
    page = focus.page
    found: dict[str, list[str]] = {kind: [] for kind in KINDS}
    texts = [block.text for block in page.blocks] + [""]
    for index in (*range(max(focus.headline - 5, 0), len(page.blocks)), *range(max(focus.headline - 5, 0))):
        block = page.blocks[index]
        if len(block.text) > 4 * MAX_LINE_LENGTH or page.outline.flags[block.node] & FURNITURE:
            continue
        for _, line in page.lines_of(block):
            for label in label_pattern().finditer(line[:MAX_LINE_LENGTH].lower()):
                kind, rest = label_kinds()[label[1]], line[label.end() :]
                value = as_value(
                    kind, rest or texts[index + 1], not rest or ":" in label[2] or "：" in label[2]
                )
                if value and not focus.is_teaser(block.node):
                    found[kind].append(value)
    return found


def as_value(kind: str, text: str, announced: bool) -> str | None:
    if kind == "brand":
        return text if announced and 0 < len(text) <= MAX_BRAND_LENGTH and ":" not in text else None
    code = CODE.match(text[:60])
    return code[0] if code else None


def find_gtin(labelled: dict[str, list[str]], state: State) -> str | None:
    return next(filter(None, map(valid_gtin, labelled["gtin"] + state["gtin"])), None)


def find_sku(
    focus: Focus, declared: Product, labelled: dict[str, list[str]], state: State, profile: Profile
) -> str | None:
    """Return the shop's own code for the product."""
    candidates = sku_features(focus, declared, labelled, state)
    odds = dict(zip(candidates, chances("sku", list(candidates.values()), profile.models), strict=True))
    best = max(odds, key=odds.__getitem__, default=None)
    return best if best and odds[best] >= LEAST_CHANCE else declared["sku"]


def sku_features(
    focus: Focus, declared: Product, labelled: dict[str, list[str]], state: State
) -> dict[str, Features]:
    page = focus.page
    address = urlsplit(page.absolute(page.address) or "")
    tail = f"{address.path}?{address.query}"[:500]
    by_source: dict[str, Iterable[str | None]] = {
        "declared": [declared["sku"]],
        "mpn": [declared["mpn"], *labelled["mpn"]],
        "label": labelled["sku"],
        "named": named_codes(focus),
        "script": state["sku"],
        "script id": state["id"],
        "field": field_codes(focus),
        "address": LONG_NUMBER.findall(tail)[::-1] + ADDRESS_CODE.findall(tail)[::-1],
    }
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    for source, codes in by_source.items():
        for rank, code in enumerate(
            [code for code in dict.fromkeys(codes) if code and len(code) > 2][:PER_SOURCE]
        ):
            ranks[code][source] = rank
    shown, squeezed_tail = " ".join(page.outline.runs), re.sub(r"[\W_]", "", tail.lower())
    return {
        code: {
            "any": 1.0,
            **{source: 1 / (1 + sources[source]) if source in sources else 0.0 for source in SOURCES},
            "in address": re.sub(r"[\W_]", "", code.lower()) in squeezed_tail,
            "shown": code in shown,
            "in name": code.lower() in focus.name.lower(),
            "digits": code.isdigit(),
            "no digit": not any(map(str.isdigit, code)),
            "short": len(code) < 5,
            "long": len(code) > 14,
            "gtin": len(code) > 8 and valid_gtin(code) is not None,
            "extends another": any(other != code and len(other) > 4 and other in code for other in ranks),
            "mentions": math.log1p(min(page.html.count(code), 30)) / 2,
        }
        for code, sources in ranks.items()
    }


def named_codes(focus: Focus) -> Iterator[str]:
    """Yield codes in elements whose class calls them one."""
    page = focus.page
    named = {name for name in set(page.outline.classes) if SKU_NAME.search(name[:200])}
    for node in (
        [node for node, name in enumerate(page.outline.classes) if name in named][:20] if named else ()
    ):
        is_short = page.outline.stops[node] - page.outline.starts[node] < 4
        if is_short and (code := CODE.search(page.text_of(node)[:80])) and not focus.is_teaser(node):
            yield code[0]


def field_codes(focus: Focus) -> Iterator[str]:
    """Yield codes in the fields that an order form sends."""
    for element in (focus.page.element(node) for node in focus.page.nodes("input")[:300]):
        name = element.get("name", "")[:60]
        if (
            SKU_NAME.search(name) or name in ("product", "pid", "id_product", "products_id")
        ) and CODE.fullmatch(element.get("value", "")[:60]):
            yield element.get("value", "")
