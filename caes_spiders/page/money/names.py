"""What the markup calls the elements around an amount."""

import re

from caes_spiders.page.document import Page

PRICE_NAME = re.compile(r"pri[cs]e|preis|prix|prez|prec[ioç]|cena|fiyat|amount|money|cost", re.IGNORECASE)
FORMER_NAME = re.compile(
    r"(?<![a-z])(?:old|was|rrp|msrp|uvp|list.?price|before|prev)|(?<=[a-z])(?-i:Old|Was)|strike|crossed"
    r"|through|compare.?(?:at|price)|price.{0,2}compare|original",
    re.IGNORECASE,
)
# A price that is named as the regular one is a former price only beside one that is named as reduced.
PRICE_NAMED = r"(?:{0})[-_]?price|price[-_]{{0,2}}(?:{0})"
REGULAR_NAME = re.compile(PRICE_NAMED.format("regular|normal|standard|retail"), re.IGNORECASE)
REDUCED_NAME = re.compile(PRICE_NAMED.format("current|final|sale|new|now"), re.IGNORECASE)
DELIVERY_NAME = re.compile(r"(?:shipping|delivery)[-_]?(?:price|cost|fee)", re.IGNORECASE)
CENTS_NAME = re.compile(r"cent(?!er|re)|decimal|fraction|penny|pence", re.IGNORECASE)
# Numbers in these are no prices, though "rating-amount" and "price-votes" sound like one.
COUNT_NAME = re.compile(
    r"rating|star(?!t)|review|score|vote|ship|deliver|(?<!dis)count|quantity|qty|percent", re.IGNORECASE
)


def names_around(page: Page, run: int, levels: int) -> list[str]:
    """Return the classes, id and `itemprop` of the elements around a text run, from the nearest."""
    outline, names = page.outline, list[str]()
    node = outline.run_nodes[run]
    while node >= 0 and len(names) < levels:
        name = outline.classes[node][:200]
        if node in outline.named:
            name = f"{name} {page.attribute(node, 'id')[:60]} {page.attribute(node, 'itemprop')[:30]}"
        names.append(name)
        node = outline.parents[node]
    return names


def is_named_price(page: Page, run: int) -> bool:
    """Tell whether a text run's element, or its parent, is named as a price and not as a rating or count."""
    names = " ".join(names_around(page, run, 2))
    return PRICE_NAME.search(names) is not None and not COUNT_NAME.search(names)
