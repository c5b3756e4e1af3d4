"""Articles: the body, title, author and date on `news`, beside trafilatura's, and the text of `longform`."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from statistics import fmean

import trafilatura

from benchmarks.figures import Figure, Run, mean_figure, squeezed
from caes_spiders.training.block_labels import SHINGLE, WORD
from caes_spiders.training.corpus import Example
from caes_spiders.training.scores import words, words_f1

HAS_UNREAD_FOLD = True
SAME_AUTHOR = 0.8


def figures(run: Run) -> Iterator[Figure]:
    news = run.results("news")
    yield body_figure("article body", [(e, r.article and r.article["body"]) for e, r in news])
    yield body_figure("text on news", [(e, r.text) for e, r in news])
    peers = [(e, trafilatura.extract(e.html(), url=e.url, include_comments=False)) for e, _ in news]
    yield body_figure("trafilatura: article body", peers)
    yield mean_figure(
        "news title", [(squeezed(r.title) == squeezed(e.labels["title"]), e, str(r.title)) for e, r in news]
    )
    authors = [(e, r.author, " ".join(e.labels["authors"])) for e, r in news if e.labels["authors"]]
    yield mean_figure(
        "news author",
        [
            (words_f1(words(given), words(right)) >= SAME_AUTHOR, e, f"{given} for {right}")
            for e, given, right in authors
        ],
    )
    days = [(e, r.published, e.labels["published"]) for e, r in news if e.labels["published"]]
    yield mean_figure("news date", [(is_near(given, right), e, str(given)) for e, given, right in days])
    if not run.unread:
        yield body_figure("text on longform", [(e, r.text) for e, r in run.results("longform")])


def body_figure(name: str, bodies: list[tuple[Example, str | None]]) -> Figure:
    """Return the F1 of the mean precision and the mean recall of four-word shingles."""
    scores = []
    for example, body in bodies:
        given, wanted = shingles(body or ""), shingles(example.labels["text"])
        right = (given & wanted).total()
        scores.append((right / max(given.total(), 1), right / max(wanted.total(), 1), example))
    precision, recall = (fmean(score[side] for score in scores) for side in (0, 1))
    pages = [(min(p, r), example, f"precision {p:.2f}, recall {r:.2f}") for p, r, example in scores]
    return Figure(name, 2 * precision * recall / (precision + recall or 1), pages)


def shingles(text: str) -> Counter[tuple[str, ...]]:
    found = WORD.findall(text.lower())
    return Counter(zip(*(found[shift:] for shift in range(SHINGLE)), strict=False))


def is_near(given: str | None, right: str) -> bool:
    return given is not None and abs((date.fromisoformat(given) - date.fromisoformat(right[:10])).days) <= 1
