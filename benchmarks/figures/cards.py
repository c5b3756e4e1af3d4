"""The price and stock of single cards, on lists that have many sold-out products."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, answer_figure, mean_figure
from caes_spiders.training.corpus import Example
from caes_spiders.training.scores import same_amount

HAS_UNREAD_FOLD = True


def figures(run: Run) -> Iterator[Figure]:
    prices, stocks = [], list[tuple[Example, object, list[object]]]()
    for example, result in run.results("stock_lists"):
        records = {last_segment(record["url"]): record for record in reversed(result.records)}
        for card in (card for card in example.labels["cards"] if card["url"]):
            record = records.get(last_segment(card["url"]))
            price, stock = (record["price"], record["availability"]) if record else (None, None)
            prices.append((float(same_amount(price, card["price"])), example, f"{price} for {card['price']}"))
            right = ["OutOfStock"] if card["availability"] == "OutOfStock" else []
            stocks.append((example, stock if stock == "OutOfStock" else None, right))
    yield mean_figure("cards: price", prices)
    yield answer_figure("cards: out of stock", stocks)


def last_segment(url: str | None) -> str:
    return (url or "").partition("?")[0].rstrip("/").rpartition("/")[2]
