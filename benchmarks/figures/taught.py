"""Fields that are taught by one example, on the same site's other pages: as they are, and redesigned."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders.fields.asked.from_examples import learn_field
from caes_spiders.fields.asked.taught.places import is_same
from caes_spiders.fields.asked.taught.reading import MODEL, read_field
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.candidates import load_scorer
from caes_spiders.schema.errors import CaesError
from caes_spiders.training import redesigns
from caes_spiders.training.corpus import Example
from caes_spiders.training.taught import SETS, page_pairs, right_nodes, taught_fields

HAS_UNREAD_FOLD = True
# Each of this many pages of `sites` is the one example in turn.
EXAMPLE_PAGES = 5


def figures(run: Run) -> Iterator[Figure]:
    if books := run.examples("sites"):
        yield mean_figure("taught fields, sites", list(book_scores(run, books)))
    scores = defaultdict(list)
    for first, second in page_pairs([one for one in run.examples("shops") if one.labels["labelled"]]):
        for name, score, note in shop_scores(run, first, second):
            scores[name].append((score, second, note))
    yield from (mean_figure(f"taught, shops: {name}", pages) for name, pages in sorted(scores.items()))


def book_scores(run: Run, examples: list[Example]) -> Iterator[tuple[float, Example, str]]:
    """Yield, for each example page and field, the share of the other pages that give the right value."""
    pages = {example: Spans(example.page()) for example in examples}
    scorer = load_scorer(MODEL, run.profile(examples[0]).models)
    for taught_on in examples[:: len(examples) // EXAMPLE_PAGES]:
        for name, values in taught_on.labels["fields"].items():
            fields, rights, wrong = [], [], []
            with suppress(CaesError):
                fields.append(learn_field(pages[taught_on], name, values[0]))
            for example in examples:
                if example is not taught_on and (accepted := example.labels["fields"].get(name)):
                    found = read_field(fields, pages[example], scorer)
                    value = found and found.candidate.value
                    rights.append(squeezed(value) in map(squeezed, accepted))
                    wrong += [] if rights[-1] else [(value, accepted[0])]
            yield fmean(rights), taught_on, f"{name}: {wrong[:3]}"


def shop_scores(run: Run, first: Example, second: Example) -> Iterator[tuple[str, float, str]]:
    """Yield whether each value of the first page teaches the second's, or that the second has none."""
    taught, read = Spans(first.page()), Spans(second.page())
    scorer = load_scorer(MODEL, run.profile(first).models)
    for name in SETS["shops"]:
        accepted = second.labels[name]
        for field in taught_fields(taught, name, first.labels[name] or []) if accepted is not None else ():

            def score(spans: Spans, accepted: list[str] = accepted, field=field) -> tuple[float, str]:
                found = read_field([field], spans, scorer)
                value = found and found.candidate.value
                is_right = any(is_same(value, one) for one in accepted) if value else not accepted
                return float(is_right), f"{field.name}: {value} for {accepted}, from {field.value}"

            outcome = score(read)
            yield from ((figure, *outcome) for figure in (name, "all fields"))
            if outcome[0] and (nodes := right_nodes(field, read, accepted)):
                rows = {redesigns.row_of(read.page, node) for node in nodes}
                yield "then classes renamed", *score(Spans(redesigns.renamed(read.page, nodes)))
                yield "then a row inserted", *score(Spans(redesigns.with_rows_before(read.page, rows)))
                # The value may still stand elsewhere on the page. Any other is wrong.
                gone = Spans(redesigns.without(read.page, rows))
                yield "then removed", *max(score(gone), score(gone, []))
