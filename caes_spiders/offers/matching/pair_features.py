"""What the model is told about a pair of offers. No feature depends on which of the two comes first."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist

from caes_spiders.offers.matching.exact_features import ExactFeatures
from caes_spiders.offers.matching.pairs import ABSENT, Columns, Pairs, unordered, unpacked
from caes_spiders.offers.matching.product_names import MAX_WORDS, Role
from caes_spiders.scoring.predictors import Floats, Ints

SHARED_ROLES = (Role.CODE, Role.NUMBER, Role.PLAIN, Role.QUANTITY)
UNSHARED_ROLES = (*SHARED_ROLES, Role.EDITION, Role.KIND, Role.DESCRIPTION)
# From this many offers on, word counts say as much as they will.
MANY_OFFERS = 300
LEAST_CODE_LIKENESS = 70


def feature_batches(pairs: Pairs) -> Iterator[tuple[tuple[str, ...], Floats]]:
    """Yield the features' names, with a row of them for each pair of a batch."""
    exact = ExactFeatures(pairs) if pairs.index.is_exact else None
    for batch in pairs.batches:
        columns = joint_features(pairs, batch) | code_features(pairs, pairs.sides[:, batch])
        one, other = (
            word_features(pairs, side, batch) | offer_features(pairs, side, batch) for side in (0, 1)
        )
        columns |= unordered(one, other)
        columns |= exact.features(batch) if exact else {}
        yield tuple(columns), np.array(list(columns.values()), dtype=np.float32).T


def joint_features(pairs: Pairs, batch: slice) -> Columns:
    index, sides = pairs.index, pairs.sides[:, batch]
    shared = np.where(unpacked(pairs.exact[:, batch]), index.roles[sides], 0)
    shops = index.shops[sides]
    return {
        "word cosine": pairs.word_cosines[batch],
        "gram cosine": pairs.gram_cosines[batch],
        **{f"shared {role.name.lower()}": (shared == role).sum(axis=2).max(axis=0) for role in SHARED_ROLES},
        "longest shared code": (index.lengths[index.words[sides]] * (shared == Role.CODE)).max(axis=(0, 2)),
        "swapped word": swapped_word(pairs, batch),
        "offers": np.full(sides.shape[1], min(index.size, MANY_OFFERS)),
        "shops known": shops.all(axis=0),
        "same shop": (shops[0] == shops[1]) & (shops[0] > 0),
    }


def swapped_word(pairs: Pairs, batch: slice) -> Ints:
    """Return how many neighbours the two names' first unshared words have in common."""
    sides, words = pairs.sides[:, batch], pairs.index.words
    roles = pairs.index.roles[sides]
    counts = (roles > 0) & (roles != Role.NOISE) & (roles != Role.QUANTITY)
    unshared = counts & ~unpacked(pairs.exact[:, batch])
    places = unshared.argmax(axis=2)
    before = np.where(places > 0, words[sides, places - 1], 0)
    after = words[sides, np.minimum(places + 1, MAX_WORDS - 1)]
    in_common = np.sum([before[0] == before[1], after[0] == after[1]], axis=0)
    return np.where(unshared.any(axis=2).all(axis=0), in_common, ABSENT)


def code_features(pairs: Pairs, sides: Ints) -> Columns:
    """Compare the two names' model numbers."""
    codes, digits, lengths = pairs.codes[sides], pairs.code_digits[sides], pairs.code_lengths[sides]
    prefix = cpdist(codes[0], codes[1], scorer=Prefix.similarity, dtype=np.int32)
    columns = {
        "code prefix": prefix,
        "code rest": lengths.min(axis=0) - prefix,
        "code distance": cpdist(codes[0], codes[1], scorer=Indel.distance, dtype=np.int32),
        "code digits equal": digits[0] == digits[1],
    }
    return {name: np.where(lengths.all(axis=0), column, ABSENT) for name, column in columns.items()}


def word_features(pairs: Pairs, side: int, batch: slice) -> Columns:
    """Describe the words of one side, by whether the other side has them."""
    index, own = pairs.index, pairs.sides[side, batch]
    words, roles = index.words[own], index.roles[own]
    exact, loose = unpacked(pairs.exact[side, batch]), unpacked(pairs.loose[side, batch])
    is_telling = (roles > 0) & (roles < Role.DESCRIPTION)
    has_digits = (roles == Role.CODE) | (roles == Role.NUMBER)
    missing, respelt = (roles > 0) & (roles != Role.NOISE) & ~exact & ~loose, loose & ~exact
    unshared, missing_roles = is_telling & missing, roles * missing
    weights, rarities, steadiness = (
        index.weights[words],
        1 / (index.frequencies[words] + 1),
        pairs.steadiness[words],
    )
    return {
        **{f"unshared {role.name.lower()}": (missing_roles == role).sum(axis=1) for role in UNSHARED_ROLES},
        "unshared words": (missing & (roles != Role.QUANTITY)).sum(axis=1),
        "respelt codes": (respelt & (roles == Role.CODE)).sum(axis=1),
        "respelt numbers": (respelt & (roles == Role.NUMBER)).sum(axis=1),
        "shared weight": (weights * (exact + np.float32(0.5) * respelt)).sum(axis=1) / weights.sum(axis=1),
        "words": is_telling.sum(axis=1),
        "first unshared": np.where(unshared.any(axis=1), unshared.argmax(axis=1), MAX_WORDS),
        "first word shared": ~unshared[:, 0],
        "rarest unshared": (rarities * unshared).max(axis=1),
        "rarest shared": (rarities * (exact & is_telling)).max(axis=1),
        "steadiest unshared": (steadiness * (unshared & ~has_digits)).max(axis=1),
        "steadiest unshared number": (steadiness * (has_digits & ~exact)).max(axis=1),
    }


def offer_features(pairs: Pairs, side: int, batch: slice) -> Columns:
    """Describe one side's offer, and how this pair stands among its others."""
    own, other = pairs.sides[side, batch], pairs.sides[1 - side, batch]
    behind, behind_in_shop, close_rivals = pairs.rivalry[:, side, batch]
    code_found = cpdist(
        pairs.codes[own], pairs.squeezed[other], scorer=fuzz.partial_ratio, score_cutoff=LEAST_CODE_LIKENESS
    )
    return {
        "code length": pairs.code_lengths[own],
        "code in other name": np.where(pairs.code_lengths[own] > 0, code_found, ABSENT),
        "code frequency": pairs.code_frequencies[own],
        "accessory": pairs.accessories[own] & ~pairs.accessories[other],
        "behind best": behind,
        "behind shop's best": behind_in_shop,
        "close rivals": close_rivals,
        "namesakes in shop": pairs.namesakes[own],
    }
