"""`data`: fields by schema, on a kind of page that the scorer was not fitted on."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from benchmarks.figures import Figure, Run, answer_figure, squeezed
from caes_spiders import extract
from caes_spiders.fields.asked.named.field_terms import terms_for
from caes_spiders.training import named
from caes_spiders.training.shop_labels import without_markup

BOOK = {"properties": {name: {} for name in ("title", "author", "isbn_13", "publisher", "publication_date")}}
RECIPE_FIELDS = ("name", "author", "cuisine", "servings", "total minutes")
HAS_UNREAD_FOLD = True


def figures(run: Run) -> Iterator[Figure]:
    yield from left_out_figures(run)
    yield from () if run.unread else book_figures(run)


def left_out_figures(run: Run) -> Iterator[Figure]:
    """Ask recipes without their markup, which gives the answers, of a scorer that has seen no recipe."""
    folder = run.models / "without recipes"
    if not folder.exists():
        folder.mkdir()
        named.train(run.corpus, folder, ["shops", "news"])
    answers = defaultdict(list)
    for example in run.examples("recipes"):
        sources = named.sources_of(without_markup(example.html()), example.url, folder)
        for wanted, answer in named.stated_questions(example, sources.statements.view):
            if wanted.name in RECIPE_FIELDS:
                value = sources.best_value(wanted, terms_for(wanted))
                answers[wanted.name].append(
                    (example, value and squeezed(str(value)), [squeezed(str(answer))])
                )
    fields = [answer_figure(f"recipes left out: {name}", answers[name]) for name in RECIPE_FIELDS]
    yield from fields
    yield Figure("recipes left out", fmean(field.value for field in fields))


def book_figures(run: Run) -> Iterator[Figure]:
    books = [
        (example, extract(example.html(), example.url, profile=run.profile(example), schema=BOOK).data or {})
        for example in run.examples("sites")
    ]
    fields = [
        answer_figure(
            f"books by schema: {name}",
            [
                (
                    example,
                    squeezed(data[name]) or None,
                    [*map(squeezed, example.labels["fields"].get(name, []))],
                )
                for example, data in books
            ],
        )
        for name in BOOK["properties"]
    ]
    yield from fields
    yield Figure("books by schema", fmean(field.value for field in fields))
