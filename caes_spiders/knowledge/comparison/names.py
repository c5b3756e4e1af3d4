"""What a product's name says of which product it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from caes_spiders.data import load_data, phrases

QUANTITY = re.compile(
    r"(?<![\w.])(\d+(?:[.,]\d+)?)[ -]?"
    r'(?:(gb|tb|гб|тб|g(?= r[ao]m)|mm|cm|ml|l|kg|g|w|mah|mp|hz|inch|zoll|pack|pcs|ks)\b|(["”″]))( r[ao]m)?'
)
UNITS = {
    "гб": "gb",
    "тб": "tb",
    '"': "inch",
    "”": "inch",
    "″": "inch",
    "zoll": "inch",
    "pcs": "pack",
    "ks": "pack",
}
MEMORY_AND_STORAGE = re.compile(r"\b(\d\d?) ?(?:gb)? ?[/+] ?(?=(?:128|256|512) ?gb|1 ?tb)")
STANDARD = re.compile(
    r"\b(?:[2345]g|[48]k|3d|\d{3,4}p|\d{3,4} ?x ?\d{3,4}|(?:ios|android|webos|windows) ?\d[\d.]*)\b|\d+%"
    r"|\bultra[ -]?hd(?:tv)?\b|\bhspa\+|\b\d+-(?:core|year)\b|\bsnapdragon \d+\b|\b\d{12,14}\b"
)
FOR_ANOTHER = re.compile(r"\b(?:for|für|pour|para|pre|для)\b")
WORD = re.compile(r"[^\W_]+(?:\.\d+)?")
DIGITS = re.compile(r"\d+")
LEAST_STORAGE = 16


@dataclass(frozen=True)
class Name:
    family: frozenset[str]
    """The words before the model number, such as the maker and the line."""
    model: str
    """The model number or, where there is none, all the words."""
    editions: frozenset[str]
    accessory: frozenset[str]
    """For an accessory, all of its words: only like names are the same accessory."""
    sequel: str
    """The word after the model number, where that may name a version."""
    traits: frozenset[tuple[str, frozenset[str]]]
    """By kind, such as colour or gigabytes, the values named."""

    @property
    def is_code(self) -> bool:
        return is_code(self.model)

    @property
    def is_screen(self) -> bool:
        """A screen's model code names one product: it has no colours or capacities to tell apart."""
        return self.is_code and any(
            kind == "inch" and any(size in self.model for size in sizes) for kind, sizes in self.traits
        )


def is_code(model: str) -> bool:
    """Tell whether a model number is distinctive enough to need no maker beside it."""
    return len(model) >= 7 and " " not in model and 2 <= len(DIGITS.sub("", model)) < len(model)


@cache
def vocabulary(kind: str) -> frozenset[str]:
    return frozenset(phrases("names", kind))


@cache
def colours() -> dict[str, str]:
    return {word: colour for colour, words in load_data("colours").items() for word in words.split()}


def read_name(title: str, brand: str | None = None, numbers: Mapping[str, float] | None = None) -> Name:
    """Return what a title says. `numbers` are the page's attributes by key, which fill in what it omits."""
    text = MEMORY_AND_STORAGE.sub(r"\1 gb ram ", title[:300].lower())
    traits = quantities(text)
    for key in ("storage", "memory"):
        if key not in traits and numbers and key in numbers:
            traits[key] = {f"{numbers[key]:g}"}
    text = re.sub(r"(?<=\w)\+(?!\w)", " plus ", STANDARD.sub(" ", QUANTITY.sub(" ", text)))
    text = re.sub(
        r"\b(\w*\d\w*)-(\w*\d\w*)\b|\b([a-z]{1,2})(?:-| (?!\w{6}))(\d[\w.]*)",
        lambda m: m[0] if m[3] in vocabulary("noise") else "".join(filter(None, m.groups())),
        text,
    )
    every = WORD.findall(text.replace("'", ""))
    if named := {colours()[word] for word in every if word in colours()}:
        traits["colour"] = named
    words = [word for word in every if word not in colours() and word not in vocabulary("noise")]
    place = next((index for index, word in enumerate(words) if DIGITS.search(word)), len(words))
    editions, after = vocabulary("editions"), words[place + 1 :]
    for word in filter(DIGITS.search, after):
        traits.setdefault(f"like {DIGITS.sub('0', word)}", set()).add(word)
    own_part = WORD.findall(re.split(r" with | mit | incl|, | - ", text)[0])
    is_for_another = bool(found := FOR_ANOTHER.search(text)) and not DIGITS.search(
        text[: found.start() if found else 0]
    )
    is_accessory = (is_for_another and place < len(words)) or not vocabulary("accessories").isdisjoint(
        own_part
    )
    maker = set(WORD.findall((brand or "").lower()))
    family = frozenset([*words[:place], *maker]) - editions - vocabulary("noise")
    model = words[place] if place < len(words) else " ".join(sorted(set(words) - editions - maker))
    return Name(
        family=family,
        model=model,
        editions=editions.intersection(words[place if is_code(model) else 0 : place + 5]),
        accessory=frozenset(words if is_accessory else ()),
        sequel=next((word for word in after[:1] if word not in editions and word.isalpha()), ""),
        traits=frozenset((kind, frozenset(values)) for kind, values in traits.items()),
    )


def quantities(text: str) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for written, word, sign, part in QUANTITY.findall(text):
        number, unit = float(written.replace(",", ".")), UNITS.get(word or sign, word)
        if unit in ("gb", "tb") or (unit == "g" and part):
            number *= 1024 if unit == "tb" else 1
            unit = "memory" if part == " ram" or number < LEAST_STORAGE else "storage"
        if unit != "g" or number > 5:  # 4G and 5G are networks
            found.setdefault(unit, set()).add(f"{round(number) if unit in ('inch', 'mp') else number:g}")
    if len(sizes := sorted(found.get("storage", ()), key=float)) == 2 and float(sizes[1]) >= 8 * float(
        sizes[0]
    ):
        found |= {"memory": {sizes[0]}, "storage": {sizes[1]}}
    return found


def contradict(first: Name, second: Name) -> bool:
    """Tell whether two names state different products, whatever codes their pages give."""
    others = dict(second.traits)
    differs = any(
        values != others.get(kind, values) and (kind == "storage" or values.isdisjoint(others[kind]))
        for kind, values in first.traits
    )
    other_number = first.model != second.model and DIGITS.sub("0", first.model) == DIGITS.sub(
        "0", second.model
    )
    return (
        differs
        or other_number
        or first.editions != second.editions
        or bool(first.accessory) != bool(second.accessory)
    )


def same_model(first: Name, second: Name) -> bool:
    """Tell whether two names give the same model, whatever its colour or capacity."""
    if (first.model, first.editions, first.accessory) != (
        second.model,
        second.editions,
        second.accessory,
    ) or not first.model:
        return False
    if first.is_code:
        return True
    one_family = first.family & second.family and (
        first.family <= second.family or second.family <= first.family
    )
    return bool(one_family and (not first.sequel or not second.sequel or first.sequel == second.sequel))
