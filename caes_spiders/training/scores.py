"""The corpus's measures of agreement, which both training and the benchmarks use."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal

LIKE_TITLES = 0.6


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
    return f1(len(one_to_one(pairs)), len(texts), len(rows))


def lines_f1(lines: Sequence[str], wanted: Sequence[str]) -> float:
    """Return the F1 of matches, one to one, between lines that have most of their words in common."""
    bags = list(map(words, wanted))
    scores = (
        (words_f1(given, bag), a, b)
        for a, given in enumerate(map(words, lines))
        for b, bag in enumerate(bags)
    )
    return f1(len(one_to_one([pair for pair in scores if pair[0] >= LIKE_TITLES])), len(lines), len(wanted))


def card_matches(
    records: Sequence[tuple[str | None, str | None]], rows: Sequence[Mapping[str, str | None]]
) -> dict[int, int]:
    """Return the row that each title and price matches, one to one: most words alike, and the same amount."""
    names = [words(row["name"]) for row in rows]
    pairs = [
        (score, record, row)
        for record, (title, price) in enumerate(records)
        for row, labels in enumerate(rows)
        if same_amount(price, labels["price"])
        and (score := words_f1(words(title), names[row])) >= LIKE_TITLES
    ]
    return one_to_one(pairs)


def same_amount(first: str | None, second: str | None) -> bool:
    return Decimal(first) == Decimal(second) if first and second else first == second


def one_to_one(pairs: list[tuple[float, int, int]]) -> dict[int, int]:
    """Return a row for each record, the best-scored pairs being taken first."""
    matches: dict[int, int] = {}
    taken: set[int] = set()
    for _, record, row in sorted(pairs, reverse=True):
        if record not in matches and row not in taken:
            matches[record] = row
            taken.add(row)
    return matches
