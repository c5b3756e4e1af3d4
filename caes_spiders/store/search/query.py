"""What a user types into a search: its words, and its dates."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta

from caes_spiders.schema.errors import CaesError
from caes_spiders.store.index import Phrase, Query
from caes_spiders.store.search_words import COMPOUND, joined_words, plain_words, stems

MAX_QUERY_LENGTH = 500
CHUNK = re.compile(r'(?P<minus>-(?=[\w"“„]))?(?:["“„](?P<phrase>[^"“”]+)["“”]|(?P<word>\S+))')
PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
SECONDS_SINCE_1970 = re.compile(r"\d{9,10}(?:\.\d+)?")


def read_query(typed: str, related: Mapping[Phrase, Sequence[Phrase]]) -> Query:
    """Return a clause for each word or quoted phrase. A minus excludes one; no other sign means anything."""
    if len(typed) > MAX_QUERY_LENGTH:
        raise CaesError(f"A query has at most {MAX_QUERY_LENGTH} characters; this has {len(typed)}.")
    wanted: list[list[Phrase]] = []
    excluded: list[Phrase] = []
    exact: list[str] = []
    for match in CHUNK.finditer(typed):
        chunk = match["phrase"] or match["word"]
        if not (words := plain_words(chunk)):
            continue
        joined = joined_words(chunk) if COMPOUND.fullmatch(chunk) else []
        spellings = [tuple(stems(spelling)) for spelling in (words, joined) if spelling]
        if match["minus"]:
            excluded += spellings
        else:
            wanted.append(spellings)
            exact += words
    return Query(with_related(wanted, related), excluded, list(dict.fromkeys(exact)))


def with_related(
    clauses: list[list[Phrase]], related: Mapping[Phrase, Sequence[Phrase]]
) -> list[list[Phrase]]:
    """Add the dictionary's other terms. Two words that are one term there become one clause."""
    widened = []
    while clauses:
        clause = clauses.pop(0)
        if clauses and (both := clause[0] + clauses[0][0]) in related:
            clause, clauses = [both], clauses[1:]
        widened.append(list(dict.fromkeys([*clause, *related.get(clause[0], ())])))
    return widened


def read_period(typed: str) -> tuple[datetime, datetime]:
    """Return the start and the end, in UTC, of a year, a month or a day. A time is both."""
    typed = typed.strip()
    try:
        if period := PERIOD.fullmatch(typed):
            return bounds_of(*(int(part) for part in period.groups() if part))
        if SECONDS_SINCE_1970.fullmatch(typed):
            time = datetime.fromtimestamp(float(typed), UTC)
        elif typed.isdecimal():
            return bounds_of(*date.fromisoformat(typed).timetuple()[:3])
        else:
            time = datetime.fromisoformat(typed)
    except ValueError:
        examples = "2026, 2026-03, 2026-03-05 or 2026-03-05T14:30"
        raise CaesError(f"{typed[:40]!r} is not a date. Write it as {examples}.") from None
    moment = shifted(time.replace(tzinfo=None), -(time.utcoffset() or timedelta()))
    return moment, moment


def bounds_of(year: int, month: int | None = None, day: int | None = None) -> tuple[datetime, datetime]:
    start = datetime(year, 1 if month is None else month, 1 if day is None else day)
    if day is not None:
        return start, shifted(start, timedelta(days=1))
    beyond = shifted(start, timedelta(days=31 if month else 366))
    return start, beyond if beyond == datetime.max else beyond.replace(day=1)


def shifted(time: datetime, step: timedelta) -> datetime:
    """Past the calendar's ends, return those."""
    try:
        return time + step
    except OverflowError:
        return datetime.max if step > timedelta() else datetime.min
