"""An offer's identity: site, product, variant, condition and seller, however its URL is spelled.

A product is known by its aliases: its URLs, and the shop's code for it. Pages that share an alias show
one product, unless their codes or names contradict that.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit

from caes_spiders.offers.page_offers import page_offers
from caes_spiders.offers.product_urls import choices_in, link_key, loose_key, parent_page, words_in
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Product, Result

MAX_PART_LENGTH = 200


class Identity(NamedTuple):
    product: str
    """The key of one site's product."""
    variant: str
    condition: str
    """Empty for what is new, or not said to be otherwise."""
    seller: str

    @property
    def key(self) -> str:
        return f"{self.product}-{alias(*self[1:])[:8]}"


class Description(NamedTuple):
    """What a product's own page calls it."""

    code: str | None
    words: str

    def contradicts(self, other: "Description") -> bool:
        if self.code and other.code:
            return self.code != other.code
        shorter, longer = sorted((set(self.words.split()), set(other.words.split())), key=len)
        return not shorter <= longer


@dataclass(frozen=True)
class Mention:
    """A product as one page shows it: its offers, and the aliases that it goes by there."""

    offers: list[Offer]
    aliases: list[str]
    """The most reliable first. On a product page, the first names that page and the second links to it."""
    description: Description | None = None
    """None for a list's record."""


def alias(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def link_alias(url: str) -> str:
    return alias("link", link_key(url))


def named_alias(url: str, name: str) -> str:
    return alias("named", loose_key(url, name), sorted(words_in(name)))


def mentions_in(page: Result) -> list[Mention]:
    offers = page_offers(page)
    if page.product and offers and not offers[0]["listed"]:
        return [own_mention(page, page.product, offers)]
    named = [named_alias(offer["url"], offer["name"]) for offer in offers]
    # Records of one name at several prices are told apart by something in their URLs.
    prices = defaultdict(set)
    for name, offer in zip(named, offers, strict=True):
        prices[name].add(offer["price"])
    return [
        Mention([offer], [link_alias(offer["url"]), *([name] if len(prices[name]) == 1 else [])])
        for name, offer in zip(named, offers, strict=True)
    ]


def own_mention(page: Result, product: Product, offers: list[Offer]) -> Mention:
    url, name, canonical = page.url or "", product["name"] or "", page.canonical_url
    # A page that lists its variants may be named and coded after whichever is selected.
    labels = words_in(" ".join(offer["variant"] or "" for offer in offers)) if offers[1:] else frozenset()
    words = " ".join(sorted(words_in(name) - labels or words_in(name)))
    skus = sorted(filter(None, (offer["sku"] for offer in offers))) or [product["sku"] or ""]
    sku = skus[0] or None
    code = None if offers[1:] else sku
    is_unnamed_variant = canonical and choices_in(url) - choices_in(canonical) and not (offers[1:] or code)
    urls = [url, parent_page(url), *([canonical] if canonical and not is_unnamed_variant else [])]
    aliases = [alias("page", link_key(url))]
    aliases += map(link_alias, (*urls, *getattr(page, "redirected_from", ())))
    # An error page gives a name and no more, and its other aliases would make one product of all the shop's.
    if not any(offer["price"] or offer["availability"] or offer["sku"] for offer in offers):
        return Mention(offers, aliases[:2], Description(code, words))
    # With the name, since some shops give all their products one code.
    shop = urlsplit(url).netloc.removeprefix("www."), product["currency"]
    aliases += [alias("code", shop, words, sku)] if sku else []
    aliases += [named_alias(one, name) for one in urls]
    return Mention(offers, list(dict.fromkeys(aliases)), Description(code, words))


@dataclass
class KnownProducts:
    """The products that are known, by their aliases."""

    products: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, Description] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    """Products that turned out to be another."""

    def add(self, mention: Mention) -> str:
        """Return the mention's product. A later mention may merge it into another: see `resolved`."""
        known = [self.resolved(self.products[one]) for one in mention.aliases if one in self.products]
        product = self.described(mention, mention.description, known) if mention.description else None
        product = product or next(iter(known), mention.aliases[0])
        for one in mention.aliases:
            self.products.setdefault(one, product)
        return product

    def described(self, mention: Mention, description: Description, known: list[str]) -> str:
        """Return a product page's product. Those of its aliases merge into it, unless they differ."""
        this_page = known[:1] if mention.aliases[0] in self.products else []
        same = this_page + [
            one for one in known if not self.descriptions.get(one, description).contradicts(description)
        ]
        product = min(same, key=lambda one: one not in self.descriptions, default=mention.aliases[0])
        self.merged |= {one: product for one in same if one != product}
        self.products |= dict.fromkeys(mention.aliases[:2], product)
        self.descriptions[product] = description
        return product

    def resolved(self, product: str) -> str:
        while product in self.merged:
            product = self.merged[product]
        return product


def identities(product: str, offers: Sequence[Offer]) -> list[Identity]:
    """Return the identities of one mention's offers. A variant goes by the first name that is its alone."""
    names = [variant_names(offer) if offer["variant"] or offers[1:] else [""] for offer in offers]
    uses = Counter(name for own in names for name in set(own))
    return [
        Identity(
            product,
            next((name for name in own if uses[name] == 1), f"#{place}"),
            "" if offer["condition"] in (None, "new") else offer["condition"] or "",
            (offer["seller"] or "").casefold()[:MAX_PART_LENGTH],
        )
        for place, (offer, own) in enumerate(zip(offers, names, strict=True))
    ]


def variant_names(offer: Offer) -> list[str]:
    options = " ".join(sorted(offer["options"].values()))
    names = (offer["sku"], options, offer["variant"], offer["gtin"], offer["url"])
    return [name.casefold()[-MAX_PART_LENGTH:] for name in names if name]
