"""Fit the rankers for a product's price and code. Pages that have markup label their own visible text."""

from decimal import Decimal
from pathlib import Path

from caes_spiders.analysis.ranking import Features
from caes_spiders.extractors.product.codes import labelled_values, sku_features
from caes_spiders.extractors.product.declared import declared_product
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.extractors.product.price import candidate_prices, price_features
from caes_spiders.extractors.product.state import script_state
from caes_spiders.training.corpus import Corpus
from caes_spiders.training.fitting import fit_ranker
from caes_spiders.training.readings import located

PRICE_PENALTY, SKU_PENALTY = 3.0, 1.5
PRICE_PRIOR = {
    "any": 2, "stated": 3, "old": -4, "aside": -4, "net": -2, "no sign": -1, "teaser": -4,
    "among related": -2, "furniture": -2, "distance": -1, "first clean": 1,
}  # fmt: skip
SKU_PRIOR = {"any": -3, "declared": 4, "label": 4, "named": 2, "script": 2, "in address": 1}


def train(corpus: Corpus, folder: Path) -> None:
    prices: list[tuple[list[Features], list[bool]]] = []
    skus: list[tuple[list[Features], list[bool]]] = []
    unlabelled = [
        example for example in corpus.examples("content") if example.labels["page_type"] == "product"
    ]
    for example in corpus.examples("products") + unlabelled:
        reading = located(example, folder)
        page = reading.page
        declared, state = declared_product(page, reading.title), script_state(page)
        focus = Focus(reading, declared["name"] or reading.title or "")
        stated = Decimal(declared["price"]) if declared["price"] else None
        accepted = set(map(Decimal, example.labels.get("price", []))) | {stated}
        if "price" in example.labels or stated:
            shown = candidate_prices(focus)
            right = [price.value in accepted and not price.old for price in shown]
            # Each page also teaches as it would look with no markup, with no scripts, and with no price.
            bare = price_features(focus, shown, None, state | {"price": []})
            prices += [(price_features(focus, shown, stated, state), right), (bare, right)]
            others = [
                price
                for price in shown
                if price.old
                or price.aside
                or abs(price.run - next((p.run for p in shown if p.value in accepted), 0)) > 30
            ]
            others = [price for price in others if price.value not in accepted and not price.old]
            if len(prices) % 2:
                prices.append(
                    (price_features(focus, others, None, state | {"price": []}), [False] * len(others))
                )
        if "sku" in example.labels:
            for known in (declared, declared | {"sku": None}):
                codes = sku_features(focus, known, labelled_values(focus), state)
                skus.append((list(codes.values()), [code in example.labels["sku"] for code in codes]))
    fit_ranker("price", prices, folder, PRICE_PENALTY, PRICE_PRIOR)
    fit_ranker("sku", skus, folder, SKU_PENALTY, SKU_PRIOR)
