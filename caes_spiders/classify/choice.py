"""Which extractors suit a page: a success rate for each category and extractor (thesis 5 and 7.2)."""

from collections.abc import Container, Mapping, Sequence

from caes_spiders.schema.profile import Profile

# The rates before anyone has rated, after the thesis's table 7.3.
BUILT_IN_RATES = {
    "product": {"product": 0.95, "attributes": 0.85, "differential": 0.7, "media": 0.6},
    "product_list": {"records": 0.95},
    "review": {"summary": 0.9, "review": 0.85, "attributes": 0.65, "media": 0.6},
    "article": {"summary": 0.9, "media": 0.6},
    "listing": {"records": 0.9},
    "forum": {"summary": 0.7, "records": 0.65},
    "documentation": {"summary": 0.8},
    "service": {"summary": 0.8, "media": 0.6},
}
UNSUITED_RATE = 0.1
# A user's own extractor runs everywhere, after the suited ones, until ratings say otherwise.
OWN_RATE = 0.55
# The built-in rate weighs as much as this many ratings, so that one stray rating flips nothing.
PRIOR_RATINGS = 6
SUITED = 0.4
# A type at least this likely gets its extractors: running one in vain costs less than missing it.
PLAUSIBLE = 0.12
# Offers are what a wrong type would lose, so their extractors run where a shop's type is this likely.
POSSIBLE, OFFER_TYPES = 0.04, {"product": "product", "records": "product_list"}
ON_REQUEST = frozenset({"contacts"})


def rate_table(
    names: Sequence[str], own: Container[str], ratings: Mapping[str, Mapping[str, tuple[int, int]]]
) -> dict[str, dict[str, float]]:
    """Return the smoothed share of good ratings, by page type and then by extractor."""
    rates = {
        page_type: {name: known.get(name, OWN_RATE if name in own else UNSUITED_RATE) for name in names}
        for page_type, known in BUILT_IN_RATES.items()
    }
    for page_type in rates.keys() & ratings:
        for name in rates[page_type].keys() & ratings[page_type]:
            prior, (good, bad) = rates[page_type][name], ratings[page_type][name]
            rates[page_type][name] = round((prior * PRIOR_RATINGS + good) / (PRIOR_RATINGS + good + bad), 3)
    return rates


def rank_extractors(names: Sequence[str], page_types: Mapping[str, float], profile: Profile) -> list[str]:
    """Return the extractors best first, by their rates weighted with the page's category vector."""
    rates = rate_table(names, profile.extractors, profile.ratings)
    return sorted(names, key=lambda name: -sum(p * rates[kind][name] for kind, p in page_types.items()))


def choose_extractors(names: Sequence[str], page_types: Mapping[str, float], profile: Profile) -> list[str]:
    """Return the extractors whose suited types are together plausible for the page."""
    rates = rate_table(names, profile.extractors, profile.ratings)

    def is_chosen(name: str) -> bool:
        suited = {kind: p for kind, p in page_types.items() if rates[kind][name] >= SUITED}
        return sum(suited.values()) >= PLAUSIBLE or suited.get(OFFER_TYPES.get(name, ""), 0) >= POSSIBLE

    return [name for name in names if name not in ON_REQUEST and is_chosen(name)]
