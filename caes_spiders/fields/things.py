"""The page's subject where it is no product or article. Each kind is a schema in `schema/things.toml`."""

import re
from functools import cache
from itertools import compress
from typing import Any
from urllib.parse import urlsplit

from caes_spiders import fields
from caes_spiders.classify.categories import labels_of
from caes_spiders.classify.view import SURE_TYPE, View
from caes_spiders.fields.contacts import is_contact_page
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.page.declared import Thing, text_at
from caes_spiders.page.declared.own_product import likeness, words_of
from caes_spiders.page.declared.subjects import subjects
from caes_spiders.page.money import priced_blocks
from caes_spiders.schema.result import Result
from caes_spiders.schema.things import Kind, kinds, things_file
from caes_spiders.text.data import branching
from caes_spiders.text.stems import Stems

# A sign stands in a line no longer than this. One in more lines than this is of a list's records.
SIGN_LENGTH, MAX_REPEATS = 80, 8
# A link counts near the headline, or where the content model gives it this much.
HEADLINE_REACH, LEAST_SCORE = 60, 0.05
# A longer text is an article about such things.
MAX_TEXT_LENGTH = 15_000
LEAST_LIKENESS = 0.6
LIST_TYPES = ("product_list", "listing", "forum")


def find_thing(view: View, result: Result) -> dict[str, Any] | None:
    """Return the thing that the markup declares as the page's subject, or else the one that it shows."""
    label = labels_of(view, None).get("page_type")
    if label and label.name == "product":
        return None
    for kind in kinds().values():
        subject, is_named = declared_subject(view, kind)
        if subject and (thing := read_thing(view, result, kind, subject, is_sure=is_named)):
            return thing
    signs = Signs(view)
    counts = {name: signs.count_of(kind) for name, kind in kinds().items()}
    likely = [kinds()[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]]
    if not likely or (view.categories.page_type == "product" and signs.has_cart_button()):
        return None
    own = (kind for kind in likely if not (kind.sitewide and is_contact_page(view)))
    return next(filter(None, (read_thing(view, result, kind, None) for kind in own)), None)


def declared_subject(view: View, kind: Kind) -> tuple[Thing | None, bool]:
    """Return the thing of this kind that the page is about, and whether it is named as the page is."""
    declared, page_type = view.page.declared, view.categories.page_type
    things = declared.of_type(*(name for name in declared.items_by_type if re.fullmatch(kind.types, name)))
    if not things:
        return None, False
    # A site's name is in every window title, so a business must be in the headline.
    titles = [words_of(view.title or ""), *([] if kind.sitewide else declared.title_words)]
    names = [words_of(text_at(thing, "name", "title") or "") for thing in things]
    best = max(range(len(things)), key=lambda place: (likeness(names[place], titles), len(things[place])))
    is_named = likeness(names[best], titles) >= LEAST_LIKENESS
    sells = bool(declared.of_type("Product", "ProductGroup")) or Signs(view).has_cart_button()
    is_shop = is_surely_goods(view) or (sells and page_type in ("product", "product_list"))
    if kind.sitewide:
        is_front = urlsplit(view.page.known_url or "/.").path in ("", "/") or is_contact_page(view)
        is_shop = is_shop or (page_type == "product_list" and priced_blocks(view.page).sum() > 2)
        is_own = (is_named or (is_front and len(set(names)) == 1)) and not is_shop
        return things[best] if is_own else None, is_named
    is_alone = len(set(names)) == 1 and any(things[best] is one for one in subjects(declared.items))
    return things[best] if is_named or (is_alone and not is_shop) else None, is_named


def is_surely_goods(view: View) -> bool:
    """A third of such pages show no cart button, as a script draws it."""
    return view.categories.page_types.get("product", 0) >= SURE_TYPE


@cache
def sign_stems(name: str) -> Stems:
    return Stems(phrase.strip("#$") for phrase in things_file()["signs"][name].split(", "))


@cache
def sign_pattern(name: str) -> re.Pattern[str]:
    """A sign begins a word, unless its script has no spaces. `$` ends a word, and `#` is a digit."""
    choices = branching(sorted(things_file()["signs"][name].split(", ")))
    return re.compile(
        r"(?<![a-zà-žа-я])" + choices.replace(r"\$", r"(?![^\W\d])").replace(r"\#", r"\d[ +-]?")
    )


class Signs:
    """The signs in a page's short lines, outside its menus. All pages are asked, so quick tests go first."""

    def __init__(self, view: View) -> None:
        self.view, measures = view, view.page.measures
        is_read = (measures.lengths <= SIGN_LENGTH) & (measures.share(FURNITURE | Inside.PRE) < 0.5)
        is_near = (view.content.scores > LEAST_SCORE) | (measures.share(Inside.LINK) < 0.5)
        is_near[view.headline.block : view.headline.block + HEADLINE_REACH] = True
        self.lines = list(compress(measures.texts, (is_read & is_near).tolist()))
        self.text = "\n".join(self.lines)

    def has(self, name: str, most: int | None = None) -> bool:
        """Tell whether a sign stands in some line, and in no more than `most` of them."""
        if not sign_stems(name).occur_in(self.text):
            return False
        lines = (self.lines[index].lower() for index in sign_stems(name).holders(self.lines))
        count = sum(sign_pattern(name).search(line) is not None for line in lines)
        return 0 < count <= (most or count)

    def has_cart_button(self) -> bool:
        """A button's label is its text or, for an `input`, its value."""
        page = self.view.page
        labels = (page.attribute(node, "value")[:SIGN_LENGTH].lower() for node in page.nodes("input"))
        return self.has("buy") or any(map(sign_pattern("buy").search, labels))

    def count_of(self, kind: Kind) -> int:
        """Return how many of a kind's signs the page has, or 0 where they are too few."""
        most = None if kind.long else MAX_REPEATS
        is_too_long = not kind.long and len(self.view.text or "") > MAX_TEXT_LENGTH
        if is_too_long or not (count := sum(self.has(name, most) for name in kind.key_signs)):
            return 0
        count += sum(self.has(name, most) for name in kind.signs)
        # Lists and threads have many of a kind's signs without being one, and so has a classified
        # advert among teasers for houses and jobs. They need a further sign, and a shop's page two.
        page_type, declared = self.view.categories.page_type, self.view.page.declared
        is_advert = page_type == "product" and not kind.long and bool(declared.of_type("Product"))
        further = 2 if is_surely_goods(self.view) else is_advert or page_type in LIST_TYPES
        return count if count >= kind.least_signs + further else 0


def read_thing(
    view: View, result: Result, kind: Kind, subject: Thing | None, *, is_sure: bool = False
) -> dict[str, Any] | None:
    """Return a kind's values, unless the page lacks those that such a thing has."""
    schema = kind.wanted
    answers, wanted = (
        fields.asked.answers_for(view, result, subject, for_thing=True),
        {one.name: one for one in schema.properties},
    )

    @cache
    def value(name: str) -> Any:
        return answers.value(wanted[name], None, answers.sibling_of(wanted[name], schema))

    if not is_sure and not all(any(map(value, group)) for group in kind.required):
        return None
    return {"type": kind.name} | {
        name: value(name) or [] if one.item else value(name) for name, one in wanted.items()
    }
