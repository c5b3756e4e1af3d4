"""The whole offer on shops' pages, as they are and with their markup taken out."""

from collections.abc import Iterator

from benchmarks.figures import Figure, Run, answer_figure, is_right, mean_figure
from caes_spiders import Result, extract
from caes_spiders.page.declared import text_at
from caes_spiders.training.corpus import Example
from caes_spiders.training.shop_labels import accepted, agrees, without_markup

HAS_UNREAD_FOLD = True
WHOLE_OFFER = ("name", "price", "regular_price", "currency", "availability")
FIELDS = (*WHOLE_OFFER, "brand", "sku")

Answer = tuple[Example, object, list[object]]


def figures(run: Run) -> Iterator[Figure]:
    labelled = [example for example in run.examples("shops") if example.labels["labelled"]]
    yield from offer_figures("shops", [(e, read(run, e, e.html())) for e in labelled])
    shown = [example for example in labelled if example.labels["where"] == "text"]
    bare = [(example, read(run, example, without_markup(example.html()))) for example in shown]
    yield from offer_figures("without markup", bare)
    yield mean_figure("without markup: description", list(description_scores(bare)))


def read(run: Run, example: Example, html: str) -> Result:
    return extract(html, url=example.url, profile=run.profile(example))


def offer_figures(prefix: str, results: list[tuple[Example, Result]]) -> Iterator[Figure]:
    answers = {field: answers_for(field, results) for field in FIELDS}
    wrong: dict[Example, list[str]] = {example: [] for example, _ in results}
    for field in WHOLE_OFFER:
        for example, given, right in answers[field]:
            if not is_right(given, right):
                wrong[example].append(field)
    whole = [(float(not fields), example, ", ".join(fields)) for example, fields in wrong.items()]
    yield mean_figure(f"{prefix}: whole offer", whole)
    for field in FIELDS:
        yield answer_figure(f"{prefix}: {field}", answers[field])
    sold_out: list[Answer] = [
        (example, given if given == "OutOfStock" else None, right if right == ["OutOfStock"] else [])
        for example, given, right in answers["availability"]
    ]
    yield answer_figure(f"{prefix}: out of stock", sold_out)
    typed = [(float(r.page_type == "product"), example, str(r.page_type)) for example, r in results]
    yield mean_figure(f"{prefix}: typed as a product", typed)


def description_scores(results: list[tuple[Example, Result]]) -> Iterator[tuple[float, Example, str]]:
    """Score the pages that also show the description which their markup gives."""
    for example, result in results:
        page = example.page()
        declared = [text_at(product, "description") for product in page.declared.of_type("Product")[:1]]
        for right in filter(None, declared):
            if agrees("description", page.text_of(0), right):
                given = (result.product["description"] if result.product else None) or ""
                yield float(agrees("description", given, right)), example, given[:80]


def answers_for(field: str, results: list[tuple[Example, Result]]) -> list[Answer]:
    """Return the answers of the pages on which a field is scored, a right one spelt as its label is."""
    answers: list[Answer] = []
    for example, result in results:
        if (right := accepted(example.labels, field)) is not None:
            given = dict(result.product or {}).get(field)
            same = (one for one in right if given and agrees(field, str(given), one))
            answers.append((example, next(same, given), list(right)))
    return answers
