"""The cards of shops' lists."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, mean_figure
from caes_spiders.training.scores import card_matches, f1

HAS_UNREAD_FOLD = True


def figures(run: Run) -> Iterator[Figure]:
    results, pages = run.results("shop_lists"), []
    for example, result in results:
        rows, cards = example.labels["records"], [(one["title"], one["price"]) for one in result.records]
        matches = card_matches(cards, rows)
        wrong = [card for place, card in enumerate(cards) if place not in matches]
        note = f"{len(cards)} for {len(rows)}, as {result.page_type}: {wrong[:1]}"
        pages.append((f1(len(matches), len(cards), len(rows)), example, note))
    yield mean_figure("priced records", pages)
    yield mean_figure(
        "shop lists typed as a product list",
        [(float(r.page_type == "product_list"), example, str(r.page_type)) for example, r in results],
    )
