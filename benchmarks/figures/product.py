"""A product's price, code and availability."""

from collections.abc import Iterator
from decimal import Decimal

from benchmarks.figures import Figure, Run, answer_figure, mean_figure


def figures(run: Run) -> Iterator[Figure]:
    products = [(example, result.product or {}) for example, result in run.results("products")]
    prices = [
        (e, p.get("price") and Decimal(p["price"]), [*map(Decimal, e.labels["price"])]) for e, p in products
    ]
    yield answer_figure("price", prices)
    yield answer_figure("sku", [(e, p.get("sku"), e.labels["sku"]) for e, p in products])
    stock = [(e, p.get("availability") or "InStock", e.labels["availability"]) for e, p in products]
    yield answer_figure("availability", stock)
    yield mean_figure(
        "out-of-stock pages found",
        [(given in right, e, given) for e, given, right in stock if right == ["OutOfStock"]],
    )
