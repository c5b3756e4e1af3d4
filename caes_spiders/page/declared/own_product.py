"""Tell the objects of a page's data that stand for its own product from those for other things."""

import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from caes_spiders.page.declared.embedded_json import Branch, EmbeddedData
from caes_spiders.page.declared.marked_things import plain_text
from caes_spiders.text.data import load_data, markup_pattern
from caes_spiders.text.letters import words_in

# Every key for a price holds this, in either case of its first letter.
PRICE_WORD = "rice"
TITLE_SEPARATOR = re.compile(r" [-–—|:·•»]+ |\|")
PRODUCT_KEY = markup_pattern("markup_words", "product_key")
OTHERS_KEY = markup_pattern("markup_words", "others_key")
LEAST_LIKENESS = 0.7
LEAST_ID_LENGTH, MAX_NAME_LENGTH, MAX_OBJECTS = 4, 300, 12
# An object is another's where one of this many keys above it says so.
OTHERS_LEVELS = 4


@dataclass(frozen=True)
class OwnObject:
    branch: Branch
    name: str | None
    likeness: float
    """Of its name to the page's title or headline, from 0 to 1."""
    is_linked: bool
    """The page's URL holds its id."""
    called_product: bool

    @property
    def merit(self) -> float:
        return self.likeness + 0.5 * self.is_linked + 0.3 * self.called_product + 0.2 * self.is_priced

    @property
    def is_priced(self) -> bool:
        below = (one for key in keys("offers") & self.branch.members.keys() for one in self.branch.under(key))
        return has_price(self.branch) or any(map(has_price, below))


@cache
def keys(kind: str) -> frozenset[str]:
    """Return each way to spell the keys that `data/data_keys.toml` lists: in snake, camel and Pascal case."""
    found = set()
    for key in load_data("data_keys").get(kind, ()):
        pascal = key.title().replace(" ", "")
        camel = pascal[0].lower() + pascal[1:]
        found |= {key.replace(" ", "_"), pascal, camel, pascal.lower(), camel.replace("Id", "ID")}
        found.add(key.replace(" ", "_").upper())
    return frozenset(found)


def has_price(branch: Branch) -> bool:
    return any(value and "pric" in key.lower() for key, value in branch.members.items())


def words_of(text: str) -> frozenset[str]:
    return frozenset(words_in(text[:MAX_NAME_LENGTH]))


def likeness(words: frozenset[str], others: list[frozenset[str]]) -> float:
    """Return the highest F1 of some words against any of the others."""
    return max((2 * len(words & other) / (len(words) + len(other)) for other in others if other), default=0)


def title_words(titles: list[str]) -> list[frozenset[str]]:
    """Return the words of each title, and of its longest part, which leaves the shop's name out."""
    parts = (max(TITLE_SEPARATOR.split(title[:MAX_NAME_LENGTH]), key=len) for title in titles)
    return list({words_of(title) for title in (*titles, *parts)})


def own_objects(data: EmbeddedData, titles: list[frozenset[str]], url: str) -> list[OwnObject]:
    """Return the objects that are named as the page is, that its URL names, or that are its `product`."""
    name_keys, id_keys = keys("name"), keys("id")
    tail = unquote(url[:2000]).partition("//")[2].partition("/")[2].lower()
    url_parts = {*words_in(tail), *re.split(r"[/?&=#.]", tail)}
    titled = frozenset[str]().union(*titles)

    @cache
    def like_title(name: str) -> float:
        words = words_of(name)
        return 0 if titled.isdisjoint(words) else likeness(words, titles)

    found = []
    for branch in data.branches(PRICE_WORD):
        members = branch.members
        if name_keys.isdisjoint(members) and id_keys.isdisjoint(members):
            continue
        names = [text for key in name_keys.intersection(members) if isinstance(text := members[key], str)]
        like, name = max(zip(map(like_title, names), names, strict=True), default=(0, None))
        ids = (members[key] for key in id_keys.intersection(members))
        codes = {str(one).lower() for one in ids if isinstance(one, str | int)} & url_parts
        is_linked = any(len(code) >= LEAST_ID_LENGTH for code in codes)
        if branch.steps == ("translated",) and branch.parent:
            branch = branch.parent
        step = branch.steps[-1] if branch.steps else 0
        called = isinstance(step, str) and bool(name) and PRODUCT_KEY.search(step[-60:]) is not None
        if like >= LEAST_LIKENESS or is_linked or (called and not is_listed(branch)):
            own = OwnObject(branch, plain_text(name), like, is_linked, called)
            if not is_another(branch):
                found.append(own)
    found.sort(key=lambda own: -own.merit)
    # A lone `product` is the page's own only where no other object is plainly so.
    plain = [own for own in found if own.likeness >= LEAST_LIKENESS or own.is_linked]
    return (plain or (found if len({own.name for own in found}) == 1 else []))[:MAX_OBJECTS]


def is_listed(branch: Branch) -> bool:
    return any(isinstance(step, int) and step > 0 for step in branch.path[-OTHERS_LEVELS:])


def is_another(branch: Branch) -> bool:
    """Tell whether an object stands among suggestions or in a menu, or is itself a list of products."""
    above = [step[:60] for step in branch.path if isinstance(step, str)][-OTHERS_LEVELS:]
    lists = (branch.members[key] for key in keys("products").intersection(branch.members))
    return any(map(OTHERS_KEY.search, above)) or any(isinstance(one, list) and len(one) > 1 for one in lists)
