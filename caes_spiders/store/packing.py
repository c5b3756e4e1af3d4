"""Results and offers in the form in which a run's history keeps them."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from caes_spiders.offers.identity import Mention, identities
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.stored import to_stored
from caes_spiders.store import tables as t
from caes_spiders.store.compression import dictionary_of, unpack
from caes_spiders.store.contents import Row
from caes_spiders.store.search_words import offer_words

# These tell of the crawl rather than the page, so a page in which only they differ is unchanged.
CRAWL_FIELDS = ("url", "query", "rendered", "redirected_from", "template")
VISIT_COLUMNS = ("rank", "fetched_at")
INDEXED_LENGTH = 300
PACKED_RESULT = (t.results.c.packed, dictionary_of(t.results))


def digest_of(value: object) -> int:
    hashed = hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=8)
    return int.from_bytes(hashed.digest(), signed=True)


def result_digest(values: Mapping[str, Any]) -> int:
    """Empty fields do not count, so that a new field of the schema changes no digest."""
    return digest_of(
        {name: values[name] for name in values.keys() - {*CRAWL_FIELDS, *VISIT_COLUMNS} if values[name]}
    )


def result_json(values: Mapping[str, Any]) -> bytes:
    return json.dumps(to_stored(values), separators=(",", ":"), ensure_ascii=False).encode(
        "utf-8", "surrogatepass"
    )


def unpack_result(row: Any) -> dict[str, Any]:
    """Return the result in a row that has the columns `PACKED_RESULT`."""
    return dict(json.loads(unpack(row.packed, row.dictionary)))


def offers_digest(mentions: list[Mention]) -> int:
    return digest_of([mention.offers for mention in mentions])


def offer_rows(mention: Mention, product: str, shown_price: str | None) -> list[Row]:
    """Return a row for each offer of one product on a page."""
    offers = mention.offers
    selected = next((offer for offer in offers if offer["price"] == shown_price), offers[0])
    return [
        identity._asdict() | offer_columns(offer) | {"selected": offer is selected}
        for identity, offer in zip(identities(product, offers), offers, strict=True)
    ]


def words_of_offer(offer: Offer) -> str:
    names = (offer["brand"], offer["name"], offer["gtin"], offer["mpn"], offer["sku"])
    return offer_words(*(name[:INDEXED_LENGTH] for name in names if name))


def offer_columns(offer: Offer) -> Row:
    return {
        "name": offer["name"][:INDEXED_LENGTH].casefold(),
        "words": words_of_offer(offer),
        "price": float(offer["price"]) if offer["price"] else None,
        "currency": offer["currency"],
        "availability": offer["availability"],
        "listed": offer["listed"],
        "offer": to_stored({name: value for name, value in offer.items() if value not in ([], {})}),
    }
