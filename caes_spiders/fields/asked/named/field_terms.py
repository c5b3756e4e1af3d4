"""What a field's name, title and description mean: the words by which a page may call it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import combinations

from caes_spiders.fields.asked.named.field_words import (
    Concept,
    concept_of,
    joined,
    known_labels,
    spaced,
    word_groups,
    word_set,
)
from caes_spiders.schema.user_schema import Wanted
from caes_spiders.text.data import load_data, phrase_pattern
from caes_spiders.text.money.currencies import currency_signs
from caes_spiders.text.stems import Stems
from caes_spiders.text.words import FIRST_UNSPACED

# The kinds of term. A `KEY` names the field only in markup, and a `COUNTED` word only after a number.
NAME, SYNONYM, DESCRIBED, HINT, KEY, COUNTED = "name", "synonym", "described", "hint", "key", "counted"
HINTED_LENGTH, MAX_WORDS = 60, 8
CLAUSE_BREAK = re.compile(r"[.,;:()\"“”]| or |/")
DESCRIPTION_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
NUMBERS = ("number", "integer", "decimal")
UNKNOWN = Concept()

Dictionary = tuple[tuple[str, ...], ...]
"""The user's groups of synonyms."""


@dataclass(frozen=True, eq=False)
class Terms:
    kinds: Mapping[str, str]
    """Each term's kind."""
    concept: Concept = UNKNOWN
    part: str | None = None
    """Of the value that the terms label: its `min`, `max`, `currency`, `unit` or `period`."""
    unit: str | None = None
    """The unit or currency in which its number is wanted."""
    owner: "Terms | None" = None
    """Whose field it is, where that is not the page's subject: a company's address."""
    context: frozenset[str] = frozenset()
    """The words that describe the field. Beside a term, they leave its meaning as it is."""

    @cached_property
    def kinds_by_key(self) -> dict[str, str]:
        """A key has no spaces, and no "s" at its end."""
        return {joined(term).removesuffix("s"): kind for term, kind in reversed([*self.kinds.items()])}

    @cached_property
    def shown(self) -> list[str]:
        return [term for term, kind in self.kinds.items() if kind != KEY]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Finds any of the terms in lower-cased text, the longest first."""
        return re.compile("|".join(map(term_expression, sorted(self.shown, key=len, reverse=True))) or "(?!)")

    @cached_property
    def stems(self) -> Stems:
        """A text that has a term has one of these."""
        return Stems((re.split("[ ']", term)[0] or term).removesuffix("s") or term for term in self.kinds)

    def kind_of(self, label: str) -> str | None:
        return self.kinds_by_key.get(joined(label).removesuffix("s"))

    def allows(self, kind: str | None, value: str) -> bool:
        """After a hint, a value must soon give a span of time, and not another field's ("14 day returns")."""
        if kind != HINT:
            return kind not in (None, COUNTED)
        others = {hint for hints in word_groups("hints").values() for hint in hints} - self.kinds.keys()
        return bool(time_span().search(value[:HINTED_LENGTH])) and others.isdisjoint(spaced(value).split())


def term_expression(term: str) -> str:
    words = r"[\s_./-]{0,2}".join(map(re.escape, term.split())).replace("'", "['’]")
    return words + r"s?(?![^\W\d])" * (term[-1] < FIRST_UNSPACED)


def as_dictionary(concepts: Mapping[str, Sequence[str]]) -> Dictionary:
    return tuple((concept, *terms) for concept, terms in concepts.items())


@lru_cache(maxsize=1024)
def terms_for(wanted: Wanted, dictionary: Dictionary = (), parent: str = "") -> Terms:
    """Return a field's terms. `parent` is the name of the object that holds it."""
    above = [] if word_set("subjects", "fillers").issuperset(spaced(parent).split()) else [parent]
    names = [spaced(" ".join([*above, name])) for name in (wanted.name, wanted.title) if spaced(name)]
    meanings = [meaning_of(name, wanted.type) for name in names]
    terms = min(meanings, key=lambda one: (not one.concept.key, one.concept.broad))
    kinds = {term: kind for one in (terms, *meanings) for term, kind in one.kinds.items()}
    if not terms.concept.key:
        terms = owned(wanted, names[0], parent if above else "") or described(wanted, terms, names[0])
    elif terms.concept.broad and terms.concept.key != "title":
        terms = described(wanted, terms, names[0])
    own = (term for group in dictionary if not kinds.keys().isdisjoint(map(spaced, group)) for term in group)
    kinds = dict.fromkeys(filter(None, map(spaced, own)), SYNONYM) | {**terms.kinds, **kinds}
    context = DESCRIPTION_WORD.findall(f"{' '.join(names)} {wanted.description[:200].lower()}")
    terms = replace(terms, part=terms.part or terms.concept.part, context=frozenset(context))
    return replace(terms, kinds=kinds | concept_terms(terms.concept, kinds, names[0]))


def concept_terms(concept: Concept, known: Mapping[str, str], name: str) -> dict[str, str]:
    """Return those of a concept's terms that are not known yet."""
    labels = [concept.key, *word_groups("names").get(concept.key, ())]
    labels += [concept.key[:-1]] if concept.list and concept.key.endswith("s") else []
    # "ISBN-13" is an ISBN, but no "ISBN-10".
    labels = [label for label in labels if not (name[-1].isdigit() and label[-1:].isdigit())]
    groups = {
        KEY: concept.keys.split(", "),
        COUNTED: (concept.counted or "").split(", "),
        DESCRIBED: concept.vague.split(", "),
        HINT: word_groups("hints").get(concept.key, []),
        SYNONYM: labels,
    }
    found = {spaced(term): kind for kind, terms in groups.items() for term in terms if spaced(term)}
    return {term: kind for term, kind in found.items() if term not in known}


def meaning_of(name: str, value_type: str, kind: str = NAME) -> Terms:
    """Return what a name means, once the fewest words that only dress it are left out."""
    words = name.split()[:MAX_WORDS]
    parts = parts_among(words) if kind == NAME else {}
    has_unit = len(words) > 1 and is_unit(words[-1]) and words[-1] not in parts and words[-2] != "per"
    unit = words[-1] if has_unit else None
    dressing = word_set("subjects", "fillers", "qualifiers") | {*parts, unit}
    spare = [word for word in dict.fromkeys(words) if word in dressing]
    ways = (dropped for count in range(len(spare) + 1) for dropped in combinations(spare, count))
    known = ((way, concept) for way in ways if (concept := concept_named(without(words, way), value_type)))
    dropped, concept = next(known, (tuple(spare), UNKNOWN))
    plain = without(words, dropped)
    shorter = [plain, plain.removesuffix("s") if len(plain) > 4 else "", without(words, word_set("subjects"))]
    return Terms(
        dict.fromkeys(filter(None, shorter), SYNONYM if kind == NAME else kind) | {name: kind},
        concept,
        part=next((parts[word] for word in dropped if word in parts and plain), None),
        unit=unit if unit in dropped else None,
    )


def without(words: Sequence[str], dropped: Sequence[str] | frozenset[str]) -> str:
    return " ".join(word for word in words if word not in dropped)


def parts_among(words: Sequence[str]) -> dict[str, str]:
    """Return the words that ask for a part of a value. A "unit price" is no unit, so only `min` may lead."""
    parts = {word: part for part, others in word_groups("parts").items() for word in (part, *others)}
    ends = [words[-1], *(word for word in words[:1] if parts.get(word) in ("min", "max"))]
    return {word: parts[word] for word in ends if word in parts}


def is_unit(word: str) -> bool:
    is_currency = len(word) == 3 and (sign := currency_signs().get(word.upper())) and not sign.doubtful
    return bool(is_currency) or word in word_set("hours", "minutes") or word in unit_sizes()


@cache
def unit_sizes() -> dict[str, tuple[str, float]]:
    """Return what each spelling of a unit measures, and its size."""
    own = load_data("concepts")["units"]
    families = load_data("quantities")["units"] | own
    return {
        spelling: (family, size)
        for family in ("mass", "volume", "length", "power", *own)
        for spelling, size in families[family].items()
    }


def concept_named(name: str, value_type: str) -> Concept | None:
    """Return the concept that has this label. Of several, that is the first which suits the type."""
    key = joined(name)
    # As a number, "reviews" are counted, but a "rating" is not.
    is_counted = value_type in NUMBERS and key.endswith("s")
    spellings = [f"{key[:-1]}count"] * is_counted + [key, key.removesuffix("s"), f"{key}s"]
    keys = next(filter(None, map(known_labels().get, spellings)), []) if key else []
    concepts = list(map(concept_of, keys))
    if not concepts:
        rest, _, ending = name.rpartition(" ")
        concept = concept_named(rest, value_type) if rest else None
        endings = load_data("concepts")["endings"].get(concept and (concept.reads or concept.key), "")
        return concept if ending in endings.split(", ") else None
    if joined(concepts[0].key) == key:
        return concepts[0]
    return min(concepts, key=lambda concept: concept.list != (value_type == "array"))


def owned(wanted: Wanted, name: str, parent: str) -> Terms | None:
    """Return the terms of a field such as "company address", whose page calls it just "Address"."""
    words = name.split()
    for cut in [len(spaced(parent).split())] if parent else range(1, len(words[:MAX_WORDS])):
        owner, own = (
            meaning_of(" ".join(words[:cut]), "string"),
            meaning_of(" ".join(words[cut:]), wanted.type),
        )
        if parent or (owner.concept.entity and own.concept.key):
            owner = replace(owner, kinds={**concept_terms(owner.concept, {}, name), **owner.kinds})
            return replace(own, owner=owner)
    return None


def described(wanted: Wanted, terms: Terms, name: str) -> Terms:
    """Return the terms with those of the description, which settles what an unknown or vague name means."""
    clauses = [DESCRIPTION_WORD.findall(one) for one in CLAUSE_BREAK.split(wanted.description[:200].lower())]
    wholes = [meaning_of(phrase, wanted.type, DESCRIBED) for words in clauses for phrase in readings(words)]
    if terms.concept.key:
        narrower = [one for one in wholes[:1] if one.concept.key and not one.concept.broad]
        return replace(narrower[0], part=terms.part) if narrower else terms
    # A part of the name is another field: the weight of a "battery weight" is not the product's.
    pieces = (
        Terms({piece: DESCRIBED}, concept)
        for piece in pieces_of(next(iter(clauses), []))
        if piece not in name and (concept := concept_named(piece, wanted.type)) and not concept.broad
    )
    known = next((one for one in wholes if one.concept.key), None) or next(pieces, terms)
    kinds = {term: DESCRIBED for one in (*wholes, known) for term in one.kinds}
    return replace(terms, kinds={**kinds, **terms.kinds}, concept=known.concept)


def readings(words: list[str]) -> Iterator[str]:
    """Yield a short clause as it stands, and "the cost of delivery" also as "delivery cost"."""
    if 0 < len(words) <= MAX_WORDS and not word_set("subjects", "fillers").issuperset(set(words) - {"name"}):
        yield " ".join(words)
        if "of" in words[1:-1]:
            cut = words.index("of", 1)
            yield " ".join([*words[cut + 1 :], *words[:cut]])
    elif "name" in words[:2] and len(words) <= MAX_WORDS:
        yield "name"


def pieces_of(words: list[str]) -> Iterator[str]:
    """Yield a clause's phrases of three words, then of two, and then its words."""
    for size in (3, 2, 1):
        for start in range(len(words) - size + 1):
            if not word_set("subjects", "fillers").issuperset(piece := words[start : start + size]):
                yield " ".join(piece)


@cache
def time_span() -> re.Pattern[str]:
    """Return a pattern for "2-4 working days" and the like."""
    units = phrase_pattern("fields", "times").pattern
    number = r"\d{1,3}(?: ?(?:[-–/]|[^\W\d]{1,3}) ?\d{1,3})?"
    return re.compile(
        rf"(?<![\w.,$€£]){number}[ -]?(?:[^\W\d]+ )?{units}(?!\w)(?: (?:ouvr|lavor|labor|háb|út|robocz)\w+)?",
        re.IGNORECASE,
    )
