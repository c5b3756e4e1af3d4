"""An index of words, which finds the few groups or items that a name may belong with."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from sqlalchemy import Connection, Table, delete, func, select

from caes_spiders.store.bulk import add, in_batches

PAIRED_WORDS = 10
# A name is looked up by its rarest terms, until they have led to this many owners.
ENOUGH_OWNERS = 60
# A term with more owners than this tells too little.
MOST_OWNERS = 1000
# The owners that are returned for a name: at most so many, each with this share of the best one's score.
CANDIDATES, LEAST_SHARE = 8, 0.3


def term_of(word: str) -> str:
    """A GTIN is the same with any number of leading zeros."""
    return word.lstrip("0") or "0"


def terms_in(words: str) -> set[str]:
    """Return the words, and the first ones in pairs: "k 2000" is rare where "k" and "2000" are not."""
    single = list(map(term_of, words.split()))
    return {*single, *map(" ".join, pairwise(single[:PAIRED_WORDS]))}


def write_terms(connection: Connection, table: Table, terms: Mapping[int, Iterable[str]]) -> None:
    """Replace the terms of these owners."""
    for owners in in_batches(terms):
        connection.execute(delete(table).where(table.c.owner.in_(owners)))
    add(connection, table, [{"term": term, "owner": owner} for owner, own in terms.items() for term in own])


def likely_owners(connection: Connection, table: Table, names: Collection[str]) -> set[int]:
    """Return the owners that are most like any of these names, which are given as their index words."""
    asked = [terms_in(words) for words in set(names)]
    counts: dict[str, int] = {}
    for terms in in_batches(set().union(*asked)):
        counted = select(table.c.term, func.count()).where(table.c.term.in_(terms)).group_by(table.c.term)
        counts |= {term: count for term, count in connection.execute(counted) if count <= MOST_OWNERS}
    chosen = [rarest(terms, counts) for terms in asked]
    owners = defaultdict(list)
    for terms in in_batches(set().union(*chosen)):
        for term, owner in connection.execute(select(table).where(table.c.term.in_(terms))):
            owners[term].append(owner)
    found = set()
    for own in chosen:
        scores = Counter(owner for term in own for owner in owners[term]).most_common(CANDIDATES)
        found |= {owner for owner, score in scores if score >= LEAST_SHARE * scores[0][1]}
        # One code that only it has outweighs any number of common words.
        found |= {owners[term][0] for term in own if counts[term] == 1}
    return found


def rarest(terms: set[str], counts: Mapping[str, int]) -> list[str]:
    chosen: list[str] = []
    met = 0
    for term in sorted(terms & counts.keys(), key=lambda term: (counts[term], term)):
        if met >= ENOUGH_OWNERS and len(chosen) > 2:
            break
        chosen.append(term)
        met += counts[term]
    return chosen
