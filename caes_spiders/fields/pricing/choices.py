"""The sizes, colours and other options that a page offers as a menu, as radio buttons or as plain buttons."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from caes_spiders.fields.candidates.features import meanings
from caes_spiders.fields.pricing.buttons import is_disabled, kind_of
from caes_spiders.fields.pricing.focus import OTHER_PAGE, Focus
from caes_spiders.page import Page
from caes_spiders.page.money import NUMBER, shown_amount
from caes_spiders.text.data import load_data, markup_pattern
from caes_spiders.text.money.currencies import currency_signs
from caes_spiders.text.money.signs import sign_after, sign_before
from caes_spiders.text.stock import WORDS as STOCK_WORDS
from caes_spiders.text.stock import availability_of, stock_status
from caes_spiders.text.wording import Wording, plain_form

WORDS = Wording("product", ("option", "choose"))
SIZE = markup_pattern("product", "size")
GONE_CLASS = markup_pattern("product", "gone_choice")
CHOSEN_CLASS = markup_pattern("product", "chosen")
# Controls that are named for one of these choose something else than a variant.
OTHER_CHOICES = frozenset({"delivery", "instalment", "extra", "review", "rating", "store", "related", "menu"})
QUANTITY_NAME = markup_pattern("product", "other_menu")
DIALOG_NAME, DIALOG_LEVELS = markup_pattern("product", "dialog"), 6
MAX_GROUPS, MAX_CHOICES, MAX_NAMED, MAX_LENGTH, MAX_LABEL_LENGTH = 6, 80, 40, 70, 30
PLURAL = re.compile(r"(?:(?<=size)|(?<=color)|(?<=colour))s$")
EUROPEAN_SIZE = re.compile(r"[1-5]\d EUR|EUR [1-5]\d(?![\d.,])")
MARKS = " -–—:|,()[]+○◯△"


class Choice(NamedTuple):
    node: int
    value: str
    price: str | None
    is_surcharge: bool
    is_gone: bool
    is_chosen: bool


class Option(NamedTuple):
    name: str
    choices: list[Choice]
    has_own_pages: bool
    """Its choices are links, so each is an offer on a page of its own."""


def find_options(focus: Focus) -> list[Option]:
    """Return the groups of controls by the headline that choose a variant."""
    page, options, taken = focus.page, list[Option](), list[range]()
    for box, nodes in groups(focus):
        is_new = not any(nodes[0] in span for span in taken) and len(options) < MAX_GROUPS
        if is_new and not focus.is_teaser(box) and (option := option_of(focus, box, nodes)):
            options.append(option)
            taken.append(range(box, page.outline.ends[box]))
    return options


def groups(focus: Focus) -> Iterator[tuple[int, list[int]]]:
    """Yield each box of like controls with those controls. A menu is its own only control."""
    page, outline = focus.page, focus.page.outline
    last = min(max(focus.near, default=0) + 1, focus.related)
    first, end = focus.anchor, focus.node_of(last) if last < len(page.blocks) else focus.span.stop
    yield from ((menu, [menu]) for menu in page.within("select", first, end)[:MAX_GROUPS])
    radios = defaultdict(list)
    for node in page.within("input", first, end)[: 3 * MAX_CHOICES]:
        if page.attribute(node, "type") == "radio":
            radios[page.attribute(node, "name")].append(node)
    yield from ((page.common_ancestor(nodes[0], nodes[-1]), nodes) for nodes in radios.values() if nodes[1:])
    marked = (node for node, role in page.values_of("role").items() if role in ("radiogroup", "listbox"))
    named = [node for node in (*marked, *focus.named("option")) if first < node < end][:MAX_NAMED]
    inner = (
        child for node in named for child in list(page.children(node))[:3] if outline.ends[child] > child + 2
    )
    around = (outline.parents[node] for node in (*named, *page.within("button", first, end)[:MAX_NAMED]))
    # A list's buttons each have an item of their own.
    rows = (outline.parents[box] if outline.tags[box] == "li" else box for box in around)
    for box in sorted({*named, *inner, *rows}, reverse=True):
        children = list(page.children(box))[:MAX_CHOICES]
        tag = outline.tags[children[len(children) // 2]] if children else ""
        alike = [child for child in children if outline.tags[child] == tag]
        if box > first and alike[1:] and tag in ("li", "button", "a", "label", "div", "span"):
            yield box, alike


def option_of(focus: Focus, box: int, nodes: list[int]) -> Option | None:
    page, names = focus.page, focus.nodes.names
    own_names = f"{page.attribute(nodes[0], 'name')} {names[box]} {names[page.outline.parents[box]]}"
    if (
        QUANTITY_NAME.search(f"{page.attribute(nodes[0], 'name')} {names[box]}")
        or meanings(own_names) & OTHER_CHOICES
    ):
        return None
    if any(DIALOG_NAME.search(names[one]) for one in focus.boxes_around(box)[:DIALOG_LEVELS]):
        return None
    read = in_menu(page, box) if nodes == [box] else (on_control(page, node) for node in nodes)
    found = [one for one in read if "choose" not in WORDS.lists_in(plain_form(one.value))]
    choices = list({one.value: one for one in found if one.value}.values())
    values = [one.value for one in choices]
    if len(choices) < max(2, len(found) - 1) or any(
        len(one) > MAX_LABEL_LENGTH or kind_of(one) for one in values
    ):
        return None
    label, kind = label_of(focus, box, own_names), kind_of_values(values)
    # Amounts look like sizes.
    kind = (
        "option" if "price" in meanings(f"{own_names} {names[nodes[0]]}") or values[0].endswith(".") else kind
    )
    is_count = values[:3] == ["1", "2", "3"][: len(values)]
    is_control = page.outline.tags[nodes[0]] in ("select", "input")
    has_prices = all(one.price for one in choices) and (is_control or any(one.is_chosen for one in choices))
    if not ((label and is_control) or (kind != "option" and (label or not is_count)) or has_prices):
        return None
    links = [link for node in nodes for link in page.within("a", node, page.outline.ends[node])[:1]]
    has_own_pages = sum(bool(OTHER_PAGE.match(page.attribute(link, "href"))) for link in links) > 0
    return Option(kind if (label, kind) == ("size", "color") else label or kind, choices, has_own_pages)


def label_of(focus: Focus, box: int, names: str) -> str | None:
    """Return the word such as "size" that stands before a group of controls, opens it, or is its name."""
    page, block = focus.page, focus.nodes.block_at(box)
    lines = [one.text for one in page.blocks[max(block - 1, focus.headline + 1) : block + 1]]
    for text in (page.attribute(box, "aria-label"), *reversed(lines), re.sub(r"[\W_]+", " ", names)):
        for word in text[:MAX_LENGTH].replace(":", " ").lower().split()[:4]:
            if WORDS.list_opening(plain_form(word)) == "option":
                return PLURAL.sub("", word)
    return None


def in_menu(page: Page, menu: int) -> Iterator[Choice]:
    for entry in page.element(menu).select("option")[:MAX_CHOICES]:
        marks = entry.attributes
        if marks.get("value") != "":
            is_gone = "disabled" in marks or bool(GONE_CLASS.search(marks.get("class", "")))
            choice = choice_in(menu, entry.text, is_gone=is_gone, is_chosen="selected" in marks)
            yield choice._replace(is_gone=True) if marks.get("data-stock") == "0" else choice


def on_control(page: Page, node: int) -> Choice:
    """Read a button, or a radio button with the label that holds or follows it."""
    outline, holder = page.outline, node
    if outline.tags[node] == "input":
        parent = outline.parents[node]
        is_alone = len(page.within("input", parent, outline.ends[parent])) == 1
        holder = parent if is_alone else next(iter(page.within("label", node, outline.ends[parent])), node)
    parts = list(dict.fromkeys((node, *range(holder, min(outline.ends[holder], holder + 3)))))
    marks = [page.attributes(part) for part in parts]
    classes = " ".join(outline.classes[part][:200] for part in parts)
    labels = (
        one.get(name) for name in ("data-value", "title", "aria-label", "alt", "value") for one in marks
    )
    unseen = [
        run
        for run in page.runs_of(holder, holder + 1)
        if "spoken" in meanings(outline.classes[outline.run_nodes[run]])
    ]
    text = " ".join(outline.runs[run] for run in page.runs_of(holder, holder + 1) if run not in unseen)
    return choice_in(
        holder,
        text.strip() or next(filter(None, labels), ""),
        is_gone=any(is_disabled(page, part, levels=1) for part in parts) or bool(GONE_CLASS.search(classes)),
        is_chosen=bool(CHOSEN_CLASS.search(classes))
        or any(
            "checked" in one
            or "true" in (one.get(f"aria-{state}") for state in ("checked", "selected", "pressed"))
            for one in marks
        ),
    )


def choice_in(node: int, text: str, *, is_gone: bool, is_chosen: bool) -> Choice:
    """Take a text such as "XL – £46.00 (sold out)" apart."""
    text = " ".join(text[: 20 * MAX_LENGTH].split())[:MAX_LENGTH]
    ends, price, is_surcharge = [len(text)], None, False
    for number in NUMBER.finditer(text):
        if (before := sign_before(text, 0, number.start())) and is_sure(before[0]):
            start = number.start() - len(before[1])
        elif (after := sign_after(text, number.end())) and number.start() and is_sure(after[1]):
            start = number.start()
        else:
            continue
        if EUROPEAN_SIZE.match(text, start):
            continue
        ends.append(start)
        price, is_surcharge = shown_amount(number[0]), text[:start].rstrip().endswith("+")
        break
    words = text.split()
    notices = (" ".join(words[count:]).strip(MARKS) for count in range(1, len(words)))
    for notice in filter(stock_status, notices):
        if (
            STOCK_WORDS.list_opening(plain_form(notice))
            or notice[:1].isdigit()
            or text[: text.rfind(notice)].rstrip()[-1:] in MARKS
        ):
            ends.append(text.rfind(notice))
            is_gone = is_gone or availability_of(stock_status(notice)) == "OutOfStock"
            break
    return Choice(node, text[: min(ends)].strip(MARKS), price, is_surcharge, is_gone, is_chosen)


def is_sure(sign: str) -> bool:
    return not currency_signs()[sign].doubtful


def kind_of_values(values: list[str]) -> str:
    """Return what an unnamed option's values show it to be."""
    if 2 * sum(not colour_words().isdisjoint(plain_form(value).split()) for value in values) > len(values):
        return "color"
    return "size" if 2 * sum(bool(SIZE.fullmatch(value)) for value in values) > len(values) else "option"


@cache
def colour_words() -> frozenset[str]:
    return frozenset(word for words in load_data("colours").values() for word in plain_form(words).split())


def choice_at(page: Page, options: list[Option], node: int) -> Choice | None:
    """Return the choice whose control holds a node."""
    choices = (choice for option in options for choice in option.choices)
    return next((one for one in choices if one.node <= node < page.outline.ends[one.node]), None)
