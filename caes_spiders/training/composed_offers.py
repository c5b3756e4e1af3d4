"""Shop titles composed from families of products: the groceries, clothes and tools that the corpus lacks."""

from collections.abc import Iterator
from itertools import product as product_of
from random import Random
from typing import NamedTuple

from caes_spiders.text.data import load_data

SHOPS = 6
COPYING, RELISTED, WITH_ACCESSORY = 0.45, 0.4, 0.15
BRAND_LAST, SHUFFLED = 0.07, 0.04


class Title(NamedTuple):
    name: str
    site: str | None
    product: object
    """Equal for the offers of one product."""
    brand: str | None = None


class Family(NamedTuple):
    department: str
    brands: list[str]
    siblings: list[str]
    kinds: list[str]
    additions: list[str]
    quantities: list[str]


def families() -> list[Family]:
    return [
        Family(department, *([choice.strip() for choice in part.split(", ")] for part in line.split("|")))
        for department, lines in load_data("composed_offers").items()
        if department != "shops"
        for line in lines
    ]


def composed_titles(chosen: list[Family], products: int, random: Random, *, exact: bool) -> Iterator[Title]:
    """Yield the titles of up to this many products of each family, in one to four shops each.

    With `exact`, each colour is a product of its own.
    """
    for family in chosen:
        brands = random.sample(family.brands, random.choice((1, 1, 2)))
        quantities = random.sample(family.quantities, min(len(family.quantities), random.choice((1, 1, 2))))
        colours = colours_of(family, random) if exact else [None]
        # Otherwise two colours of one model would seldom meet.
        siblings = (
            random.sample(family.siblings, min(len(family.siblings), 2)) if colours[1:] else family.siblings
        )
        choices = [one for one in product_of(brands, siblings, quantities, colours) if any(one[:2])]
        # Shops copy the maker's wording, so siblings often have titles that differ in one word.
        makers_wording = random.random()
        for product in random.sample(choices, min(products, len(choices))):
            shops = random.sample(range(SHOPS), random.choice((1, 1, 2, 2, 3, 4)))
            # A marketplace lists one model many times.
            is_relisted = family.department == "electronics" and random.random() < RELISTED
            for shop in shops + shops[:1] * 2 * is_relisted:
                wording = Random(makers_wording) if random.random() < COPYING else random
                yield Title(
                    title_of(family, *product, wording), f"shop{shop}", (family.siblings[-1], product)
                )
            if family.department in ("electronics", "home") and random.random() < WITH_ACCESSORY:
                name = random.choice(load_data("composed_offers")["shops"]["accessories"])
                name = name.format(" ".join(product[:2]))
                yield Title(name, f"shop{random.randrange(SHOPS)}", name)


def colours_of(family: Family, random: Random) -> list[str | None]:
    """Return the colours that a family's items come in. Shops may leave out the only one."""
    if family.department == "groceries" or random.random() < 0.3:
        return [""]
    colours = random.sample(load_data("composed_offers")["shops"]["item_colours"], random.choice((1, 2, 3)))
    return colours if colours[1:] else [f"{colours[0]}=="]


def title_of(
    family: Family, brand: str, sibling: str, quantity: str, colour: str | None, random: Random
) -> str:
    words = load_data("composed_offers")["shops"]

    def maybe(share: float, choices: list[str]) -> str:
        return random.choice(choices) if random.random() < share else ""

    respelling = random.random(), random.choice(("", " ")), random.choice(("", " ", "-"))
    if any(map(str.isdigit, sibling)) and len(sibling) < 11 and respelling[0] < 0.2:
        sibling = sibling.replace("-", respelling[1]).replace(" ", respelling[2], 1)
    # A shop leaves the brand out only where the model's name is enough.
    head = [brand if len(family.quantities) > 1 or random.random() < 0.95 else "", sibling]
    kind = maybe(0.7 if len(family.kinds) > 1 else 0.1, family.kinds)
    head.insert(random.choice((0, 1, 2, 2, 2, 2, 2)), kind)
    tail = [maybe(0.3, family.additions), maybe(0.1, family.additions), maybe(0.93, quantity.split("="))]
    if colour is not None:
        tail.append(random.choice(colour.split("=")))
    elif family.department != "groceries":
        tail.append(maybe(0.4, words["colours"]) or maybe(0.04, words["rare_colours"]))
    random.shuffle(tail)
    parts = [*head, *tail, maybe(0.08, words["noise"])]
    if (order := 1 if colour is None else random.random()) < BRAND_LAST:
        parts.sort(key=lambda part: part == brand)
    elif order < BRAND_LAST + SHUFFLED:
        random.shuffle(parts)
    return " ".join(filter(None, parts))
