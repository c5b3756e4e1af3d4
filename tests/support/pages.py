"""Invented pages."""

import json
from html import escape

FRAME = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>{head}</head><body>
<header><nav><ul><li><a href="/kitchen">Kitchen</a><ul><li><a href="/kitchen/kettles">Kettles</a></li></ul></li>
<li><a href="/notebooks">Notebooks</a></li><li><a href="/contact">Contact</a></li></ul></nav></header>
<main>{main}</main><footer><p>All rights reserved.</p><a href="/terms">Terms</a></footer></body></html>"""
PARAGRAPHS = (
    "The committee met on Tuesday to weigh the proposal, and the talk went on until late in the evening.",
    "Several members asked for more time, since the figures had only arrived the day before the meeting.",
    "In the end they agreed to meet again in spring, when the survey of the river will have been finished.",
)


def framed(title, main, head=""):
    return FRAME.format(title=escape(title), head=head, main=main)


def article(title="The bridge must wait", *paragraphs):
    body = "".join(f"<p>{escape(text)}</p>" for text in (*paragraphs, *PARAGRAPHS))
    return framed(
        title, f'<article><h1>{escape(title)}</h1><div class="entry-content">{body}</div></article>'
    )


def product(
    name="Orla Kettle K2", price="39.90", *, currency="EUR", in_stock=True, specs=None, about="", **codes
):
    offer = {"@type": "Offer", "price": price, "priceCurrency": currency}
    offer["availability"] = f"https://schema.org/{'InStock' if in_stock else 'OutOfStock'}"
    markup = json.dumps({"@type": "Product", "name": name, "offers": offer, **codes}).replace("<", "\\u003c")
    rows = "".join(f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in (specs or {}).items())
    main = f"""<div class="product-detail"><h1>{escape(name)}</h1><p class="price">{price} {currency}</p>
    <button class="add-to-cart">Add to cart</button><h2>Description</h2>
    <p class="description">{escape(about)} The {escape(name)} comes with a warranty of two years.</p>
    <h2>Specifications</h2><table class="specs">{rows}</table></div>"""
    return framed(name, main, f'<script type="application/ld+json">{markup}</script>')


def product_list(numbers, next_page=None, link="/p/{}"):
    card = """<li class="product-card"><img src="/i/{0}.jpg"><h3><a href="{1}">Orla Kettle K{0}</a></h3>
    <span class="price">€{0}9.90</span><button>Add to cart</button></li>"""
    cards = "".join(card.format(number, link.format(number)) for number in numbers)
    pager = f'<nav class="pagination"><a rel="next" href="{next_page}">Next</a></nav>' if next_page else ""
    return framed(
        "Kettles", f'<h1>Kettles</h1><p>Sort by price</p><ul class="product-grid">{cards}</ul>{pager}'
    )


def review(subject, rating=8):
    main = f"""<article><h1>{subject} review</h1><p>We tested the {subject} for a month, at home and on the road.</p>
    <p>In our tests its battery lasted two days, which is longer than that of any rival that we have reviewed.</p>
    <h2>Pros</h2><ul><li>Long battery life</li></ul><h2>Cons</h2><ul><li>Heavy</li></ul>
    <h2>Verdict</h2><p>It is the one to buy if you travel a lot.</p><p>Rating: {rating}/10</p></article>"""
    return framed(f"{subject} review", main)


def drawn_by_script(html, delay=50):
    script = f"setTimeout(() => document.getElementById('app').innerHTML = {json.dumps(html)}, {delay})"
    return f'<!doctype html><title>Shop</title><div id="app"></div><script>{script}</script>'
