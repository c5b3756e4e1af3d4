"""The amounts of money that a page shows, and what their surroundings say of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from caes_spiders.data import phrase_pattern, word_pattern
from caes_spiders.page.document import Page
from caes_spiders.page.money import NUMBER, currency_code, currency_signs, shown_amount
from caes_spiders.page.walk import Inside

PRICE_NAME = re.compile(r"pri[cs]e|preis|prix|prez|prec[ioç]|cena|amount|money|cost", re.IGNORECASE)
OLD_NAME = re.compile(
    r"(?<![a-z])(?:old|was|rrp|msrp|uvp|list.?price|before|prev)|(?<=[a-z])(?-i:Old|Was)|strike|crossed"
    r"|through|compare.?(?:at|price)|price.{0,2}compare|original",
    re.IGNORECASE,
)
CENTS = re.compile(r"\s*[.,]?\s*(\d\d)\s*")
CENTS_AFTER_SIGN, NEXT_NUMBER = re.compile(r"\d\d(?![\d.,])"), re.compile(r"[ \u00a0]?\d")
BLANKS = re.compile(r"\s{2,}")
DELIVERY_NAME = re.compile(r"(?:shipping|delivery)[-_]?(?:price|cost|fee)", re.IGNORECASE)
NO_CENTS = re.compile(r"[.,]\s?[-–—]+")
CONTEXT = 32
# The former price stands within this many text runs of the current one.
NEIGHBOUR_RUNS = 8
# A bare number is taken for a price only in a text this short, inside an element named as one.
BARE_LENGTH = 14


class Price(NamedTuple):
    amount: str
    sign: str | None
    """The currency as written."""
    run: int
    names: str
    """What the markup calls the nearest elements around it."""
    old: bool
    aside: bool
    """Its words make it a delivery charge, a saving, an instalment or the like."""
    net: bool

    @property
    def value(self) -> Decimal:
        return Decimal(self.amount)


@cache
def sign_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return patterns for a sign after a number and, on reversed text, for one before it."""
    signs = sorted(currency_signs(), key=len, reverse=True)

    def either(signs: list[str]) -> re.Pattern[str]:
        ends = (
            re.escape(sign) + r"(?![^\W\d])" * (sign[-1] < "\u3000" and sign[-1].isalpha()) for sign in signs
        )
        return re.compile(rf"\s*({'|'.join(ends)})")

    return either(signs), either([sign[::-1] for sign in signs])


def find_prices(page: Page, start: int = 0, stop: int | None = None) -> list[Price]:
    """Return the prices in a stretch of text runs, in page order."""
    prices = list(PriceReader(page, start, stop).prices())
    return [
        price._replace(old=True) if is_replaced(price, prices[max(n - 2, 0) : n + 3]) else price
        for n, price in enumerate(prices)
    ]


def is_replaced(price: Price, around: list[Price]) -> bool:
    """Tell whether a price is named as old and has a successor. Themes name a lone price so, too."""
    lower = (other for other in around if other.value < price.value and not other.aside and not other.net)
    return bool(OLD_NAME.search(price.names.rsplit("|", 1)[0])) and any(
        abs(other.run - price.run) <= NEIGHBOUR_RUNS for other in lower
    )


def lead_in(text: str, least: int, end: int) -> str:
    """Return the last words before a place, however deeply the page's source is indented."""
    stretch = text[max(end - 8 * CONTEXT, least) : end]
    return BLANKS.sub(lambda blank: "\n" if "\n" in blank[0] else " ", stretch)[-CONTEXT:]


class PriceReader:
    """Reads runs as one text, since a price is often split over several elements."""

    def __init__(self, page: Page, start: int, stop: int | None) -> None:
        self.page, self.start = page, start
        self.runs = page.outline.runs[start:stop]
        self.text = "".join(self.runs)
        self.offsets = list(accumulate(map(len, self.runs), initial=0))

    def prices(self) -> Iterator[Price]:
        after_pattern, before_pattern = sign_patterns()
        text, done = self.text, 0
        for number in NUMBER.finditer(text):
            begin, end = number.span()
            if begin < done:
                continue
            run = bisect_right(self.offsets, begin) - 1
            written, end = self.with_cents(number[0], end)
            lead = text[max(begin - 12, done) : begin]
            before, after = before_pattern.match(lead[::-1]), after_pattern.match(text, end)
            if after and self.opens_next_price(after, has_sign=bool(before)):
                after = None
            if before and after and "\n" in before[0]:
                before = None
            sign = before[1][::-1] if before else after[1] if after else None
            if sign is None and not self.is_bare_price(run, written):
                continue
            if after and not before:
                end = after.end()
                if not re.search(r"[.,]\d\d?$", written) and (cents := CENTS_AFTER_SIGN.match(text, end)):
                    written, end = f"{written},{cents[0]}", end + 2
            if (amount := shown_amount(written)) and Decimal(amount):
                yield self.described(amount, sign, run, lead_in(text, done, begin), end)
            done = end

    def opens_next_price(self, sign: re.Match[str], *, has_sign: bool) -> bool:
        """Tell whether the sign after a number is the next number's, as in "K2 €5" but not in "19€90"."""
        if not (following := NEXT_NUMBER.match(self.text, sign.end())):
            return False
        own_run, sign_run, next_run = (
            bisect_right(self.offsets, place)
            for place in (sign.start() - 1, sign.start(1), following.end() - 1)
        )
        if own_run != sign_run == next_run:
            return True
        is_cents = sign[0] == sign[1] and CENTS_AFTER_SIGN.match(self.text, sign.end())
        return len(following[0]) == 1 and (has_sign or not is_cents)

    def with_cents(self, written: str, end: int) -> tuple[str, int]:
        """Return a number with the cents that stand in an element of their own, and where it ends."""
        if dash := NO_CENTS.match(self.text, end):
            return written, dash.end()
        run = bisect_right(self.offsets, end - 1)
        if (
            run >= len(self.runs)
            or self.text[end : self.offsets[run]].strip(" .,\n\t")
            or re.search(r"[.,]\d\d?$", written)
        ):
            return written, end
        run += self.runs[run].strip() in (".", ",") and run + 1 < len(self.runs)
        cents = CENTS.match(self.runs[run])
        if not cents or (len(rest := self.runs[run][cents.end() :].strip()) and rest not in currency_signs()):
            return written, end
        node = self.page.outline.run_nodes[self.start + run]
        marked = self.page.outline.tags[node] in ("sup", "small") or re.search(
            "[.,]", self.text[end : self.offsets[run] + cents.start(1)]
        )
        if not marked and not re.search("cent|decimal|fraction|price", self.names(run, 2), re.IGNORECASE):
            return written, end
        return f"{re.sub(r'[.,]', '', written)}.{cents[1]}", self.offsets[run] + cents.end(1)

    def is_bare_price(self, run: int, written: str) -> bool:
        text = self.runs[run].strip()
        if len(text) > BARE_LENGTH or not written.startswith(text.rstrip(".,-–*")):
            return False
        names = self.names(run, 2)
        return PRICE_NAME.search(names) is not None and not re.search("ship|deliver|count|quantity", names)

    def names(self, run: int, levels: int) -> str:
        outline = self.page.outline
        node = outline.run_nodes[self.start + run]
        nodes = (node, *islice(self.page.ancestors(node), levels - 1))
        elements = outline.elements
        return " | ".join(
            f"{outline.classes[n][:200]} {elements[n].get('id', '')[:60]} "
            f"{elements[n].get('itemprop', '')[:30]}"
            for n in nodes
        )

    def described(self, amount: str, sign: str | None, run: int, before: str, end: int) -> Price:
        names = self.names(run, 3)
        lines = [
            line
            for line in before.lower().split("\n")
            if any(map(str.isalpha, line.replace((sign or "").lower(), "")))
        ]
        # The line above is a label only where it is short enough to hold nothing else.
        lead = lines[-1] if lines and (before.lower().endswith(lines[-1]) or len(lines[-1]) < 20) else ""
        tail = self.text[end : end + CONTEXT].lower().split("\n")[0]
        struck = self.page.outline.flags[self.page.outline.run_nodes[self.start + run]] & Inside.STRUCK
        old = struck or word_pattern("shop", "old").search(lead)
        rate = phrase_pattern("shop", "rate").match(tail.lstrip(" *")) and not tail.lstrip().startswith(
            "offer"
        )
        aside = (
            rate
            or DELIVERY_NAME.search(names.partition("|")[0])
            or word_pattern("shop", "aside").search(lead)
            or (
                re.search(r"(?:\d ?[x×]|[-−+]) ?\D{0,2}$", before[-5:])
                and not re.search(r"(?:\s|^|\d)[-–] ", before[-5:])
            )
        )
        net = word_pattern("shop", "net").search(f"{lead[-14:]} {tail[:14]}")
        return Price(amount, sign, self.start + run, names, bool(old), bool(aside), bool(net))


def page_currency(page: Page, sign: str | None) -> str | None:
    """Return the ISO 4217 code that a sign has on this page."""
    locale = page.attribute(0, "lang") or page.markup.meta.get("og:locale", "")
    return currency_code(
        sign, ((page.site or "").rsplit(".", 1)[-1], *reversed(re.split("[-_]", locale[:12].lower())))
    )
