"""The size, colour or other options of variants whose own source names none."""

import re
from functools import cached_property
from os.path import commonprefix

from caes_spiders.fields.pricing.choices import kind_of_values
from caes_spiders.fields.stated import Offer
from caes_spiders.fields.stated.data_objects import variant_options
from caes_spiders.fields.stated.shown_offer import keys_of, url_parts
from caes_spiders.page import Page
from caes_spiders.page.declared import Branch
from caes_spiders.page.declared.own_product import PRICE_WORD, keys

MAX_CONTROLS, MAX_LABEL_LENGTH, MAX_OPTIONS = 500, 60, 3
OPTION_PARAMETER = re.compile(r"(?:.*_)?(size|colou?r)")
# The name of a form's field, such as "options[Size]", "Size-1" or "attribute_pa_size".
FIELD_NAME = re.compile(r"^(?:options?\[|attribute_(?:pa_)?)|\]$|-\d+$")
SEPARATOR = re.compile(r" / |, | - ")


class Options:
    def __init__(self, page: Page) -> None:
        self.page = page

    def fill(self, offers: list[Offer]) -> None:
        """Give each offer that has no options those of the first source that knows any."""
        if all(offer.options for offer in offers):
            return
        for offer, in_name in zip(offers, self.in_names(offers), strict=True):
            offer.options = (
                offer.options or self.in_data(offer) or in_name or self.in_form(offer) or in_url(offer)
            )

    def in_form(self, offer: Offer) -> dict[str, str]:
        entries = (self.entries[key] for key in keys_of(offer) if key in self.entries)
        return next(({name or kind_of_values([text]): text} for name, text in entries), {})

    def in_data(self, offer: Offer) -> dict[str, str]:
        objects = (self.objects[key] for key in keys_of(offer) if key in self.objects)
        return next(filter(None, map(variant_options, objects)), {})

    def in_names(self, offers: list[Offer]) -> list[dict[str, str]]:
        """Return what the names end in, such as "Red / L", under the names that the form has for it."""
        rows = [SEPARATOR.split(ending) for ending in endings([offer.name or "" for offer in offers])]
        if len(set(map(len, rows))) != 1 or len(rows[0]) > MAX_OPTIONS or not all(map(all, rows)):
            return [{}] * len(offers)
        by_text = {text.lower(): name for name, text in self.entries.values()}
        names: list[str] = []
        for number, column in enumerate(zip(*rows, strict=True), 1):
            name = by_text.get(column[0].lower()) or kind_of_values(list(column))
            names.append(f"{name} {number}" if name in names else name)
        return [dict(zip(names, row, strict=True)) for row in rows]

    @cached_property
    def objects(self) -> dict[str, Branch]:
        """The objects of the page's data that have options, by their codes."""
        id_keys, option_keys = keys("id"), keys("option") | keys("options")
        return {
            str(branch.members[key]).lower(): branch
            for branch in self.page.declared.data.branches(PRICE_WORD)
            if not option_keys.isdisjoint(branch.members)
            for key in id_keys.intersection(branch.members)
            if isinstance(branch.members[key], str | int)
        }

    @cached_property
    def entries(self) -> dict[str, tuple[str, str]]:
        """The menu entries and radio buttons, by their values: each one's option and its text."""
        labels = {label.get("for"): label.text for label in self.page.select("label[for]")[:MAX_CONTROLS]}
        found = {}
        for menu in self.page.select("select")[:MAX_CONTROLS]:
            name = option_name(labels.get(menu.get("id")) or menu.get("aria-label") or menu.get("name"))
            for entry in menu.select("option")[:MAX_CONTROLS]:
                found[entry.get("value").lower()] = (name, option_value(entry.text))
        for radio in self.page.select("input[type=radio]")[:MAX_CONTROLS]:
            text = option_value(labels.get(radio.get("id")) or radio.get("value"))
            for code in (radio.get("value"), radio.get("data-variant-id"), radio.get("data-sku")):
                found[code.lower()] = (option_name(radio.get("name")), text)
        return {code: entry for code, entry in found.items() if code and entry[1]}


def endings(names: list[str]) -> list[str]:
    """Return each name after the last dash or, failing that, after the words that all the names share."""
    shared = commonprefix(names)  # noqa: RUF071  (these are no paths)
    start = shared.rfind(" - ") + 1 or shared.rfind(" ") + 1
    return [name[start:].strip(" -–,()") if len(name) - start <= MAX_LABEL_LENGTH else "" for name in names]


def in_url(offer: Offer) -> dict[str, str]:
    parameters = (
        (OPTION_PARAMETER.fullmatch(name), value) for name, value in sorted(url_parts(offer.url or "")[1])
    )
    return {name[1]: value for name, value in parameters if name}


def option_name(text: str) -> str:
    """Return what a control's label or name calls its option. One that sends the variant's id names none."""
    name = FIELD_NAME.sub("", " ".join(text[:200].split()).partition(":")[0].lower())
    return (
        name if 2 < len(name) <= MAX_LABEL_LENGTH and not re.search(r"varia|option|sku|[\d\[_]", name) else ""
    )


def option_value(text: str) -> str:
    """Return an entry without the price or the stock that follows a dash."""
    return " ".join(text[:400].split()).partition(" - ")[0][:MAX_LABEL_LENGTH]
