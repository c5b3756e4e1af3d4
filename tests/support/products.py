"""A product page around a few lines of markup, and the product that CaES reads from it."""

import json

from caes_spiders import extract

NAME, URL = "Orla K2 Kettle", "https://hearth.example/p/kettle"
BUY = "<button>Add to basket</button>"


def product_page(body="", head="", name=NAME, language="en"):
    return f"""<!doctype html><html lang="{language}"><head><title>{name} | Hearth Goods</title>{head}</head><body>
    <header><a href="/">Hearth Goods</a><nav><a href="/c/kitchen">Kitchen</a> <a href="/cart">Basket</a></nav></header>
    <main><h1>{name}</h1>{body}</main><footer><a href="/about">About</a> <a href="/terms">Terms</a></footer></body></html>"""


def product_of(body="", head="", url=URL, **page):
    return extract(product_page(body, head, **page), url, extractors=["product"]).product


def values(product, *fields):
    return tuple(product[field] for field in fields)


def json_ld(*things):
    return f'<script type="application/ld+json">{json.dumps({"@context": "https://schema.org", "@graph": things})}</script>'


def offer(price, stock="InStock", **more):
    return {
        "@type": "Offer",
        "price": price,
        "priceCurrency": "EUR",
        "availability": f"https://schema.org/{stock}",
        **more,
    }


def thing(**properties):
    return {"@type": "Product", "name": NAME, **properties}
