"""A page's topic, by naive Bayes over its title, breadcrumbs and main text (thesis 4.2.2).

Each topic's words are a mixture of its own vocabulary and the web's at large. So a word weighs
log(1 + share in the topic / share on the web), and a user's topic joins without refitting the others.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.classify.view import Reading
from caes_spiders.page import Page
from caes_spiders.page.tokens import buckets_of
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import TOPICS
from caes_spiders.scoring.model_files import Model, load_model
from caes_spiders.scoring.predictors import Floats, Ints
from caes_spiders.text.stems import Stems
from caes_spiders.text.words import stems_of

NO_TOPIC = "none"
CLASSES = (*TOPICS, NO_TOPIC)
NUMBER = re.compile(r"\b\d{2,}\b")
TRAIL_STEMS = Stems(["readcrumb"])
KEYWORD_LENGTH = 60
TEXT_LENGTH = 2500
# The parts' shares of the evidence, and the words that all of it counts as. Words of one page are far
# from independent, so counting each would make every verdict certain.
TITLE_SHARE, TRAIL_SHARE, TEXT_SHARE = 0.35, 0.15, 0.5
EVIDENCE = 30
# The mean weight that a page's words need for it to be about a topic at all. A page that sells
# something is nearly always on one, so it needs less.
LEAST_FIT, LEAST_FIT_IN_SHOP = 0.23, 0.063
# The words of manuals and service pages speak for no topic. In a shop they lose this share of their say.
SHOP_DISCOUNT = 0.6
LEAST_LEAD = 0.033
OWN_VOCABULARY = 0.2
# A user gives few keywords, so fewer of a page's words can meet them.
KEYWORD_TRUST = 2.5


def terms_of(text: str, language: str | None) -> list[int]:
    """Return the hashed stems of a text, and each pair of neighbours."""
    stems = stems_of(text, language, with_numbers=False)
    return list(buckets_of([*stems, *map(" ".join, pairwise(stems))]).tolist())


def numbers_of(text: str) -> list[int]:
    """Return a text's hashed numbers. They say nothing of a shipped topic, but a user's may be "4090"."""
    return list(buckets_of(NUMBER.findall(text)).tolist())


def breadcrumbs(page: Page) -> str:
    """Return the trail that leads to the page, with the words of its URL."""
    trails = (
        node for node in page.class_names.holding(TRAIL_STEMS) if "readcrumb" in page.outline.classes[node]
    )
    shown = next((page.text_of(node) for node in trails if 0 < len(page.blocks_of(node)) < 12), "")
    named = (
        [item.get("name") for item in page.declared.of_type("ListItem")[:6]]
        if page.declared.of_type("BreadcrumbList")
        else []
    )
    path = (page.known_url or "").split("?")[0].split("/", 3)[3:]
    return " ".join([shown[:200] or " ".join(str(name)[:60] for name in named if name), *path])[:400].replace(
        "_", " "
    )


def page_terms(reading: Reading) -> dict[int, float]:
    """Return each term's share of what the page says."""
    page = reading.page
    heading = f"{reading.title or ''} {page.declared.title[:200]}"
    body = f"{page.declared.meta.get('description', '')[:300]} {(reading.text or '')[:TEXT_LENGTH]}"
    asked = {number for texts in reading.profile.topics.values() for number in keyword_numbers(texts)}
    shares: dict[int, float] = {}
    for part, share in ((heading, TITLE_SHARE), (breadcrumbs(page), TRAIL_SHARE), (body, TEXT_SHARE)):
        terms = terms_of(part, reading.language)
        numbers = [number for number in numbers_of(part) if number in asked] if asked else []
        for term, count in Counter(terms + numbers).items():
            shares[term] = shares.get(term, 0) + share * count / (len(terms) + 2)
    return shares


def keyword_numbers(texts: Iterable[str]) -> list[int]:
    return [number for text in texts if len(text) <= KEYWORD_LENGTH for number in numbers_of(text)]


def keyword_shares(texts: Iterable[str], language: str | None = None) -> dict[int, float]:
    """Return each term's share of a topic that is given by keywords or example texts."""
    counts: Counter[int] = Counter()
    for text in texts:
        terms = terms_of(text[:TEXT_LENGTH], language)
        # In a phrase of two words it is the pair that marks the topic: "video game", "washing machine".
        counts.update({terms[0]: 0.1, terms[1]: 0.1, terms[2]: 1} if len(terms) == 3 else terms)
    return {term: count / counts.total() for term, count in counts.items()}


def term_weights(shares: NDArray[Any], background: NDArray[Any]) -> Floats:
    return np.asarray(np.log1p(OWN_VOCABULARY * shares / background), dtype=np.float32)


@lru_cache(maxsize=256)
def own_topic(texts: tuple[str, ...], model: Model) -> dict[int, float]:
    numbers = keyword_numbers(texts)
    shares = keyword_shares(texts) | dict.fromkeys(numbers, 1 / len(texts))
    weights = term_weights(
        np.array(list(shares.values())), np.exp(model["background"][list(shares)].astype(float))
    )
    return dict(zip(shares, weights.tolist(), strict=True))


def topic_scores(
    terms: Mapping[int, float], profile: Profile, page_types: Mapping[str, float]
) -> dict[str, float]:
    """Return each topic's log-likelihood, less a constant. `NO_TOPIC` is among them."""
    model = load_model("topic", CLASSES, profile.models)
    buckets: Ints = np.array(list(terms), dtype=np.intp)
    rows = np.minimum(np.searchsorted(model["terms"], buckets), len(model["terms"]) - 1)
    shares = np.array(list(terms.values())) * (model["terms"][rows] == buckets)
    fits: dict[str, float] = dict(
        zip(CLASSES, (shares @ model["weights"].take(rows, axis=0)).tolist(), strict=True)
    )
    sells = sum(page_types.get(name, 0) for name in ("product", "product_list", "review"))
    fits[NO_TOPIC] *= 1 - SHOP_DISCOUNT * sells
    # Where three topics fit about as well, none of them is the page's.
    fits[NO_TOPIC] = max(fits[NO_TOPIC], sorted(fits[name] for name in TOPICS)[-3] + LEAST_LEAD)
    for name, texts in profile.topics.items():
        fits[name] = max(fits.get(name, 0), own_fit(terms, texts, model))
    fits[NO_TOPIC] = max(fits[NO_TOPIC], sells * LEAST_FIT_IN_SHOP + (1 - sells) * LEAST_FIT)
    return {name: EVIDENCE * fit for name, fit in fits.items()}


def own_fit(terms: Mapping[int, float], texts: Sequence[str], model: Model) -> float:
    weights = own_topic((texts,) if isinstance(texts, str) else tuple(texts), model)
    return KEYWORD_TRUST * sum(share * weights.get(term, 0) for term, share in terms.items())
