"""The corpus's measures of agreement, which both training and the benchmarks use."""

import re
from collections import Counter
from collections.abc import Sequence


def f1(right: float, given: float, wanted: float) -> float:
    return 2 * right / (given + wanted) if given + wanted else 1.0


def words(text: str | None) -> Counter[str]:
    return Counter(re.findall(r"\w+", (text or "").lower()))


def words_f1(given: Counter[str], wanted: Counter[str]) -> float:
    return f1((given & wanted).total(), given.total(), wanted.total())


def records_f1(texts: Sequence[str], rows: Sequence[Sequence[str]]) -> float:
    """Return the F1 of matches, one to one, between records and rows whose words have an F1 of a half."""
    wanted = [words(" ".join(row)) for row in rows]
    pairs = []
    for record, given in enumerate(map(words, texts)):
        for row, expected in enumerate(wanted):
            shared = sum(min(given[word], expected[word]) for word in given.keys() & expected.keys())
            if shared and (score := f1(shared, given.total(), expected.total())) >= 0.5:
                pairs.append((score, record, row))
    matches: dict[int, int] = {}
    for _, record, row in sorted(pairs, reverse=True):
        if record not in matches and row not in matches.values():
            matches[record] = row
    return f1(len(matches), len(texts), len(rows))
