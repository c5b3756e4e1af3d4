"""What the sample shops sell, and what the sample search finds."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from caes_spiders.demo import DOMAIN
from caes_spiders.demo.second_day import changes_to

# Every search with results also returns these, so that the page filter has something to drop.
BROKEN = (
    f"http://kestrel.{DOMAIN}/product/discontinued",
    f"http://vault.{DOMAIN}/",
    f"http://marlow.{DOMAIN}/old-offer",
)


@cache
def demo_data(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def catalogue() -> dict[str, Any]:
    return demo_data("catalogue")


def slug(name: str) -> str:
    return name.lower().replace(" ", "-")


def offers_of(shop: str) -> list[dict[str, Any]]:
    offers = []
    for number, product in enumerate(catalogue()["products"], 1):
        if shop in product["offers"]:
            name = f"{product['brand']} {product['model']}"
            offer = dict(zip(("price", "regular", "in_stock"), product["offers"][shop], strict=True))
            offer |= changes_to(shop, name)
            code = f"{shop[:3].upper()}-{4100 + 7 * number}"
            offers.append(product | offer | {"name": name, "path": f"/product/{slug(name)}", "sku": code})
    return offers


def matches(query: str, name: str, kind: str) -> bool:
    known = f"{name} {catalogue()['kinds'][kind]['words']}".lower().split()
    return all(word in known for word in re.findall(r"\w+", query.lower()))


def search_results(query: str) -> list[str]:
    """Return the URLs for a query, in which `site:` narrows the sites."""
    sites, words = re.findall(r"site:(\S+)", query), re.sub(r"site:\S+", "", query)
    found = list(matching_urls(words))
    results = [*found[:3], *BROKEN, *found[3:]] if found else []
    return [url for url in results if all(f"//{site}" in url for site in sites)]


def matching_urls(query: str) -> Iterator[str]:
    for review in catalogue()["reviews"]:
        if matches(query, f"{review['subject']} review", review["kind"]):
            yield f"http://benchnotes.{DOMAIN}/reviews/{slug(review['subject'])}"
    yield from (
        f"http://kestrel.{DOMAIN}/{kind}" for kind in catalogue()["kinds"] if matches(query, "", kind)
    )
    for product in catalogue()["products"]:
        if matches(query, name := f"{product['brand']} {product['model']}", product["kind"]):
            yield from (f"http://{shop}.{DOMAIN}/product/{slug(name)}" for shop in product["offers"])
