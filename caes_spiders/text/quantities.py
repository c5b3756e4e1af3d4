"""The quantities, pack sizes and sizes that a product's name states."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from math import prod
from typing import TypeAlias

from caes_spiders.text.data import branching, load_data

Amounts: TypeAlias = tuple[float, ...] | tuple[str, ...]
Quantities: TypeAlias = dict[str, Amounts]
"""The values stated in each dimension: numbers in its smallest unit, or the names of sizes."""

# Shops round, and convert between units: 32 inches are sold as 80 cm, but 49 inches are not 50.
TOLERANCE = 0.018
# Gigabytes under this are memory, where a name gives two amounts and does not say which is which.
LEAST_STORAGE = 32
# "4G" and "5G" are networks.
LEAST_GRAMS = 6
# A length in inches is a screen's or a wheel's, so it is also a dimension of its own.
INCH = 25.4
# Joins a quantity to the number as it was written, in the text that is left. NFKC text never has it.
MARK = "\N{MICRO SIGN}"

NUMBER = r"(?:\d{1,2}/\d{1,2}(?= ?(?:\"|”|in|zoll))|\d{1,6}(?:[.,]\d{1,3})?)"
START = r"(?<![a-z\d])(?<!\d[.,])"
THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d00")
MEMORY_AND_STORAGE = re.compile(r"\b(\d\d?) ?(?:gb)? ?[/+] ?(?=(?:32|64|128|256|512) ?gb|1 ?tb)")
WAIST_AND_LEG = re.compile(r"\bw ?([2-5]\d) ?[/x]? ?l ?([23]\d)\b|\b([2-5]\d)w ?[/x]? ?([23]\d)l\b")
LONE_LETTER = re.compile(r"(?:(?<=[^\d\s] )|(?<=[,/(-] )|(?<=\())(?<!\d )([sml])(?=$|\)|,| [-/|] )")


def any_of(words: Iterable[str]) -> str:
    return branching(sorted(set(words)))


class Reader:
    """The patterns, compiled from the data file."""

    def __init__(self) -> None:
        data = load_data("quantities")
        self.units = {
            unit: (dimension, worth)
            for dimension, units in data["units"].items()
            for unit, worth in units.items()
        }
        self.sizes = {name: size for size, names in data["sizes"].items() for name in names}
        self.amount = re.compile(
            rf"(?=\d){START}(?P<factors>(?:{NUMBER} ?[x×*] ?){{0,2}})(?P<number>{NUMBER})(?P<gap>[ -]?)"
            rf"(?P<unit>{any_of(self.units)})(?: ?[x×] ?(?P<times>\d{{1,3}})(?![\d.,]| ?[cm]?m\b))?"
            r"(?![^\W_])(?P<part> r[ao]m\b| cache|/s\b)?"
        )
        self.pack = re.compile(rf"\b{any_of(data['pack_of'])} (\d{{1,4}})\b|^(\d\d?) ?[x×] (?=\D)")
        systems, value = any_of(data["size_systems"]), r"\d{1,3}(?:[.,]5)?"
        self.size = re.compile(
            rf"\b(?:{any_of(data['size'])}:? ?(?:{systems} ?)?(?P<stated>{value}|[sml])"
            rf"|{systems} ?(?P<numbered>\d\d?(?:[.,]5)?)|(?P<named>{any_of(self.sizes)}))(?![\w{MARK}])"
        )


@cache
def reader() -> Reader:
    return Reader()


def read_quantities(text: str) -> tuple[Quantities, str]:
    """Return what a lower-cased name states, and the name with each quantity as one word that has `MARK`."""
    found: dict[str, set[float]] = defaultdict(set)
    sizes: set[str] = set()

    def amount(match: re.Match[str]) -> str:
        stated = amounts_of(match)
        for dimension, value in stated:
            found[dimension].add(value)
            if dimension == "length" and reader().units[match["unit"]][1] == INCH:
                found["inches"].add(value)
        written = match["number"].replace(",", ".").replace("/", "")
        words = [f"{value:.3g}{dimension}".replace("+", "") for dimension, value in stated]
        return "".join(f" {word}{MARK}{written} " for word in words) or match[0]

    def pack(match: re.Match[str]) -> str:
        found["count"].add(count := float(match[1] or match[2]))
        return f" {count:.3g}count{MARK}{count:g} "

    def size(match: re.Match[str]) -> str:
        value = "x".join(filter(None, match.groups())).replace(",", ".")
        sizes.add(value := reader().sizes.get(value, value))
        return f" {value}size{MARK}{value} "

    text = WAIST_AND_LEG.sub(size, MEMORY_AND_STORAGE.sub(r"\1 gb ram ", text))
    text = reader().pack.sub(pack, reader().amount.sub(amount, text))
    text = LONE_LETTER.sub(size, reader().size.sub(size, text))
    tell_memory_from_storage(found)
    quantities: Quantities = {dimension: tuple(sorted(values)) for dimension, values in found.items()}
    if sizes:
        quantities["size"] = tuple(sorted(sizes))
    return quantities, text


def amounts_of(match: re.Match[str]) -> list[tuple[str, float]]:
    """Return the dimensions and values in such as "1 kg", "6 x 330 ml" and "4 x 40 mm"."""
    dimension, worth = reader().units[match["unit"]]
    value = number_of(match["number"], is_small_unit=worth == 1) * worth
    is_other_word = (match["unit"] == "in" and match["gap"]) or match["part"] in (" cache", "/s")
    if match["unit"] == "g" and match["part"]:
        dimension = "data"
    is_other_word = is_other_word or (dimension == "share" and value == 100)
    if is_other_word or not value or (dimension == "mass" and value < LEAST_GRAMS):
        return []
    if dimension == "data":
        value = value / 1.024 if value % 1024 == 0 else value
        dimension = "memory" if match["part"] == " ram" else "storage"
    factors = [number_of(factor) for factor in re.findall(NUMBER, match["factors"])]
    if dimension == "length":
        return [(dimension, side * worth) for side in factors] + [(dimension, value)]
    # "2 x 8 GB" is one kit of memory, and no pack of two.
    if dimension in ("memory", "storage"):
        return [(dimension, value * prod(factors))]
    counts = [float(match["times"])] if match["times"] else factors
    return [("count", count) for count in counts] + [(dimension, value)]


def number_of(written: str, *, is_small_unit: bool = False) -> float:
    """In a small unit, "1,000" and "1.500" are thousands."""
    if "/" in written:
        above, below = map(int, written.split("/"))
        return above / (below or 1)
    if is_small_unit and THOUSANDS.fullmatch(written):
        return float(re.sub(r"\D", "", written))
    return float(written.replace(",", "."))


def tell_memory_from_storage(found: dict[str, set[float]]) -> None:
    amounts = sorted(found.get("storage", ()))
    if len(amounts) > 1 and amounts[0] <= LEAST_STORAGE and amounts[-1] >= 4 * amounts[0]:
        found["memory"].add(amounts[0])
        found["storage"].remove(amounts[0])


def amounts_differ(first: Amounts, second: Amounts) -> bool:
    """Tell whether each states a value that the other lacks. One may say more than the other."""
    return first != second and not is_within(first, second) and not is_within(second, first)


def is_within(some: Amounts, others: Amounts) -> bool:
    return all(any(is_close(one, other) for other in others) for one in some)


def is_close(first: float | str, second: float | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    return abs(first - second) <= TOLERANCE * max(first, second)
