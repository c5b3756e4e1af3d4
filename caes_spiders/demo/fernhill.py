"""A sample shop as hosted ones are built: sitemaps, variants, facets, and links that track their visitors."""

import secrets
from typing import Any

from caes_spiders.demo import DOMAIN
from caes_spiders.demo.assortment import demo_data, slug
from caes_spiders.demo.responses import Answer, missing, page, sitemap

ORIGIN = f"http://fernhill.{DOMAIN}"
SHOP = demo_data("fernhill")
LIST_SIZE = 4


def products() -> list[dict[str, Any]]:
    listed = []
    for number, row in enumerate(SHOP["products"], 1):
        product = dict(zip(("name", "collection", "price", "material", "weight"), row, strict=True))
        sizes = SHOP["sizes"] if product["collection"] != "accessories" else []
        variants = [
            {"size": size, "price": product["price"] + SHOP["surcharge"] * (size == sizes[-1])}
            for size in sizes
        ]
        listed.append(
            product | {"path": f"/products/{slug(row[0])}", "sku": f"FH-{200 + number}", "variants": variants}
        )
    return listed


def answer(path: str, fields: dict[str, str]) -> Answer:
    paths = {
        "products": [product["path"] for product in products()],
        "collections": [f"/collections/{name}" for name in SHOP["collections"]],
        "pages": [f"/pages/{name}" for name in SHOP["pages"]],
    }
    sitemaps = {f"/sitemap_{kind}_1.xml": listed for kind, listed in paths.items()}
    if path == "/robots.txt":
        return 200, "text/plain", f"User-agent: *\nDisallow: /checkout\nSitemap: {ORIGIN}/sitemap.xml\n"
    if path == "/sitemap.xml":
        return sitemap(ORIGIN, sitemaps, is_index=True)
    if path in sitemaps:
        return sitemap(ORIGIN, sitemaps[path])
    if path in paths["pages"]:
        return page("fernhill", heading=path.rpartition("/")[2].title(), **SHOP | {"products": []})
    if path == "/" or path in paths["collections"]:
        return list_page(path, fields)
    for product in products():
        if path in (product["path"], f"/collections/{product['collection']}{product['path']}"):
            return page("fernhill", heading=product["name"], product=product, origin=ORIGIN, **SHOP)
    return missing(404)


def list_page(path: str, fields: dict[str, str]) -> Answer:
    collection = path.rpartition("/")[2]
    listed = [product for product in products() if product["collection"] == collection] or products()[::6]
    number = int(fields["page"]) if fields.get("page", "").isdecimal() else 1
    return page(
        "fernhill",
        heading=SHOP["collections"].get(collection, "New this season"),
        cards=listed[(number - 1) * LIST_SIZE :][:LIST_SIZE],
        following=len(listed) > number * LIST_SIZE and f"{path}?page={number + 1}",
        visit=secrets.token_hex(5),
        **SHOP,
    )
