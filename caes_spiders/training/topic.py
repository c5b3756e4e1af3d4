"""Count each topic's words in the keyword lists, the product taxonomy and the labelled pages."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from caes_spiders.classify.topic import CLASSES, NO_TOPIC, keyword_shares, term_weights, terms_of
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import TOPICS
from caes_spiders.scoring.model_files import Arrays, save_model
from caes_spiders.text.data import load_data
from caes_spiders.text.words import words_of
from caes_spiders.training.corpus import Corpus
from caes_spiders.training.readings import Described, read
from caes_spiders.training.word_vectors import word_vectors

Shares = Mapping[int, float]

# Each source's part in a topic's vocabulary. Pages earn theirs in full only where there are many.
KEYWORDS, OTHER_KEYWORDS, TAXONOMY, PAGES, MANY_PAGES = 0.5, 0.08, 0.15, 0.4, 15
# The sets whose words stand for the web's. With shops among them, a shop's usual words mark no topic.
SETS = ("content", "multilingual", "shops", "shop_lists", "news")
# The share on the web of a term that the corpus never shows.
RAREST = 2e-5
SHARED_WORDS = 0.3
# A word nearer than this to a topic in meaning gains so much weight for each unit of cosine beyond it.
LEAST_COSINE, RELATED = 0.09, 4
# Terms that weigh less than this for every topic are left out of the file.
LEAST_WEIGHT = 0.05


def train(corpus: Corpus, folder: Path) -> None:
    readings = [read(example, folder) for name in SETS for example in corpus.examples(name)]
    fit(readings, corpus.folder / "taxonomy", folder)


def fit(readings: list[Described], taxonomy: Path, folder: Path) -> None:
    background = as_vector(mean_shares(reading.terms for reading in readings)) + RAREST
    # A word of many branches of the taxonomy, such as "accessories", is common in shops of that language.
    for names in taxonomy_shares(taxonomy):
        branches = np.sort([as_vector(shares) for shares in names.values()], axis=0)
        background += SHARED_WORDS * branches[:-2].mean(axis=0)
    pages = defaultdict(list)
    for reading in readings:
        labels = reading.example.labels
        unsold = labels.get("page_type") in ("documentation", "service")
        for topic in labels.get("topics") or ([NO_TOPIC] if unsold else []):
            pages[topic].append(reading.terms)
    columns = []
    for topic in CLASSES:
        parts = [(PAGES * min(1, len(pages[topic]) / MANY_PAGES), mean_shares(pages[topic]))]
        parts += [(TAXONOMY, names[topic]) for names in taxonomy_shares(taxonomy)]
        parts += keyword_parts(topic)
        columns.append(
            term_weights(np.sum([part * as_vector(shares) for part, shares in parts], axis=0), background)
        )
    weights = np.array(columns).T + related_words()
    terms = np.flatnonzero(weights.max(axis=1) > LEAST_WEIGHT)
    arrays: Arrays = {
        "terms": terms,
        "weights": weights[terms].astype(np.float16),
        "background": np.log(background).round(1).astype(np.float16),
    }
    save_model("topic", CLASSES, folder, arrays)


@cache
def related_words() -> NDArray[np.float32]:
    """Return, for each term and topic, how near its word is in meaning to the topic's English keywords."""
    vectors, lists = word_vectors(), load_data("topics")["en"]

    def meaning(keywords: str) -> NDArray[np.float32]:
        phrases = (
            [vectors[word] for word in words_of(one) if word in vectors] for one in keywords.split(",")
        )
        return np.asarray(np.mean([np.mean(phrase, axis=0) for phrase in phrases if phrase], axis=0))

    centres = np.array([meaning(lists[topic]) for topic in TOPICS])
    centres -= centres.mean(axis=0)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    by_term = defaultdict(list)
    for word, vector in vectors.items():
        for term in terms_of(word, "en") if len(word) > 2 else ():
            by_term[term].append(centres @ vector)
    weights = np.zeros((BUCKETS, len(CLASSES)), dtype=np.float32)
    for term, cosines in by_term.items():
        weights[term, : len(TOPICS)] = RELATED * np.mean(
            np.maximum(np.array(cosines) - LEAST_COSINE, 0), axis=0
        )
    return weights


def keyword_parts(topic: str) -> list[tuple[float, Shares]]:
    return [
        (KEYWORDS if language == "en" else OTHER_KEYWORDS, keyword_shares(lists[topic].split(","), language))
        for language, lists in load_data("topics").items()
        if language != "taxonomy" and topic in lists
    ]


@cache
def taxonomy_shares(folder: Path) -> list[dict[str, Shares]]:
    """Return, for each language of the taxonomy, each topic's terms."""
    branches = {
        branch: topic
        for topic, listed in load_data("topics")["taxonomy"].items()
        for branch in listed.split(", ")
    }
    languages: list[dict[str, Shares]] = []
    for path in sorted(folder.glob("categories-*.yml.gz")):
        ((language, tree),) = yaml.load(gzip.decompress(path.read_bytes()), yaml.CSafeLoader).items()
        counts: dict[str, Counter[int]] = {topic: Counter() for topic in CLASSES}
        for code, category in tree["categories"].items():
            lineage = (code.rsplit("-", steps)[0] for steps in range(code.count("-") + 1))
            if topic := next((branches[branch] for branch in lineage if branch in branches), None):
                counts[topic].update(terms_of(category["name"] or "", language))
        languages.append(
            {topic: {t: n / terms.total() for t, n in terms.items()} for topic, terms in counts.items()}
        )
    if not languages:
        raise CaesError(f"{folder.parent} is not a whole corpus: taxonomy/categories-*.yml.gz is missing.")
    return languages


def mean_shares(pages: Iterable[Shares]) -> Shares:
    """Return the mean share of each term that several pages use."""
    totals: dict[int, float] = defaultdict(float)
    users: Counter[int] = Counter()
    for page in pages:
        users.update(page.keys())
        for term, share in page.items():
            totals[term] += share
    whole = sum(totals.values())
    return {term: total / whole for term, total in totals.items() if users[term] > 1}


def as_vector(shares: Shares) -> NDArray[np.float64]:
    vector = np.zeros(BUCKETS)
    vector[list(shares)] = list(shares.values())
    return vector
