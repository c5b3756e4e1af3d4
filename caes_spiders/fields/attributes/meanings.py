"""A common key for a known attribute, and its value as a number in a common unit."""

import re
from functools import cache

from caes_spiders.fields.attributes.pair_groups import Pair
from caes_spiders.page.money import NUMBER, shown_amount
from caes_spiders.schema.result import Attribute
from caes_spiders.text.data import load_data

BRACKETED = re.compile(r"\s*[(\[]([^)\]]*)[)\]]")
FRACTION = re.compile(r"\d{1,2}\.\d{3}|0[.,]\d+")
AMOUNT = re.compile(
    rf"(?<![\d.,])(0[.,]\d+|\d{{1,2}}\.\d{{3}}(?= ?(?:kg|lb|in|ghz|oz))|{NUMBER.pattern})[ -]?"
)
SEVERAL = re.compile(r"\d ?(?:[x×/]|to|[-–]) ?\d")


@cache
def keys_by_name() -> dict[str, str]:
    data = load_data("attributes")
    return {
        name: key
        for names in data["names"].values()
        for key, listed in names.items()
        for name in [key.replace("_", " "), *listed.split(", ")]
    }


@cache
def unit_pattern(unit: str) -> re.Pattern[str]:
    spellings = sorted(load_data("attributes")["units"][unit], key=len, reverse=True)
    return re.compile(rf"(?:{'|'.join(map(re.escape, spellings))})(?![^\W\d])")


def with_meaning(pair: Pair) -> Attribute:
    attribute = Attribute(name=pair.name, value=pair.value, source=pair.source)
    name = pair.name.lower().replace("_", " ")
    if key := keys_by_name().get(name) or keys_by_name().get(BRACKETED.sub("", name).split(",")[0]):
        attribute["key"] = key
        unit = load_data("attributes")["keys"].get(key)
        named_unit = "".join(BRACKETED.findall(name)[:1] or name.split(", ")[1:2])
        if unit and (number := number_in(pair.value.lower(), named_unit, unit)) is not None:
            attribute["number"], attribute["unit"] = number, unit
    return attribute


def number_in(value: str, named_unit: str, unit: str) -> float | None:
    """Return the value's first quantity in the unit. A range or a choice, such as 64/128 GB, has none."""
    for amount in AMOUNT.finditer(value):
        spelling = unit_pattern(unit).match(value[amount.end() :] or named_unit)
        if spelling and not SEVERAL.search(value[max(amount.start() - 5, 0) : amount.start() + 1]):
            written = (
                amount[1].replace(",", ".")
                if FRACTION.fullmatch(amount[1]) and unit not in ("mAh", "W")
                else shown_amount(amount[1])
            )
            return round(float(float(written or 0) * load_data("attributes")["units"][unit][spelling[0]]), 3)
    return None
