"""The whole offer on shops' pages, as they are and with their markup taken out."""

from collections import defaultdict
from collections.abc import Iterator

from benchmarks.figures import Figure, Run, answer_figure, is_right, mean_figure
from caes_spiders import Result, extract, extract_site
from caes_spiders.page.declared import text_at
from caes_spiders.schema.result import OFFER_FIELDS, is_doubtful
from caes_spiders.training.corpus import Example
from caes_spiders.training.shop_labels import accepted, agrees, without_markup

HAS_UNREAD_FOLD = True
FIELDS = (*OFFER_FIELDS, "brand", "sku")

Answer = tuple[Example, object, list[object]]


def figures(run: Run) -> Iterator[Figure]:
    labelled = [example for example in run.examples("shops") if example.labels["labelled"]]
    alone = {example: read(run, example, example.html()) for example in labelled}
    yield from offer_figures("shops", list(alone.items()))
    together = dict(read_by_shop(run))
    yield whole_offers("several pages, each alone", [(e, alone[e]) for e in together])
    yield whole_offers("several pages, together", list(together.items()))
    yield sure_share("several pages, each alone", [(e, alone[e]) for e in together])
    yield sure_share("several pages, together", list(together.items()))
    shown = [example for example in labelled if example.labels["where"] == "text"]
    bare = [(example, read(run, example, without_markup(example.html()))) for example in shown]
    yield from offer_figures("without markup", bare)
    yield mean_figure("without markup: description", list(description_scores(bare)))


def read(run: Run, example: Example, html: str) -> Result:
    return extract(html, url=example.url, profile=run.profile(example))


def read_by_shop(run: Run) -> Iterator[tuple[Example, Result]]:
    """Yield the labelled pages of the shops that have several pages, each read with its shop's others."""
    shops = defaultdict(list)
    for example in run.examples("shops"):
        shops[example.labels["site"]].append(example)
    for examples in shops.values():
        if examples[1:] and any(one.labels["labelled"] for one in examples):
            results = extract_site(
                [(one.html(), one.url) for one in examples], profile=run.profile(examples[0])
            )
            yield from (pair for pair in zip(examples, results, strict=True) if pair[0].labels["labelled"])


def whole_offers(prefix: str, results: list[tuple[Example, Result]]) -> Figure:
    wrong: dict[Example, list[str]] = {example: [] for example, _ in results}
    for field in OFFER_FIELDS:
        for example, given, right in answers_for(field, results):
            if not is_right(given, right):
                wrong[example].append(field)
    whole = [(float(not fields), example, ", ".join(fields)) for example, fields in wrong.items()]
    return mean_figure(f"{prefix}: whole offer", whole)


def is_sure(result: Result) -> bool:
    return result.product is not None and not is_doubtful(result.product)


def sure_share(prefix: str, results: list[tuple[Example, Result]]) -> Figure:
    return mean_figure(f"{prefix}: sure", [(float(is_sure(result)), one, "") for one, result in results])


def offer_figures(prefix: str, results: list[tuple[Example, Result]]) -> Iterator[Figure]:
    answers = {field: answers_for(field, results) for field in FIELDS}
    yield whole_offers(prefix, results)
    yield sure_share(prefix, results)
    yield whole_offers(f"{prefix}, where sure", [pair for pair in results if is_sure(pair[1])])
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
