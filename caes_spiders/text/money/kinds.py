"""What the words around an amount say that it is: a former price, an instalment, a delivery charge."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from caes_spiders.text.data import load_data
from caes_spiders.text.wording import Wording, plain_form

Kind: TypeAlias = Literal[
    "member", "instalment", "unit", "net", "bulk", "used", "coupon", "subscription", "lowest_30_days",
    "delivery", "saving", "other",
]  # fmt: skip

KINDS = get_args(Kind)
# "current" and "gross" words, such as "now" and "incl. VAT", end the reach of the words before them.
WORDS_BEFORE = Wording("prices", (*KINDS, "former", "current", "gross"))
WORDS_AFTER = Wording("prices", tuple(f"{kind}_after" for kind in (*KINDS, "gross")))

LABEL_LENGTH = 40
# The line above an amount is its label only where it is short enough to hold nothing else.
LABEL_LINE_LENGTH = 26
# How much of the text is read for a label, which allows for deeply indented sources.
SOURCE_REACH = 8 * LABEL_LENGTH
HAS_LETTER = re.compile(r"[^\W\d]")
# "3 × €20" is an instalment, "2 for €5" a bulk price,
# "-€5" a saving and "+€5" a surcharge, but "€5 - €9" is a range.
OPERATOR = re.compile(
    r"(?:(?P<instalment>\d *[x×] *)|(?P<bulk>(?<![\d.,])[2-9] *(?:/|for|für|pour|voor|för) *)"
    r"|(?<!\w)(?P<saving>[-−])|(?P<other>\+ ?))\Z"
)
MEASURE = load_data("prices")["patterns"]["measure"]
BY_MEASURE = re.compile(rf"(?:/|per |pro |je |par |por |le |al |za |за ) ?(?:\d+ ?)?{MEASURE}(?!\w)")
# "When you buy 2" and "from 10 pieces", but not "when you buy 1".
SEVERAL = re.compile(r" ?(?:[2-9]|[1-9]\d{1,3})(?![\d%]|[.,]\d) ?")
BUYING, PIECES = Wording("prices", ("buying", "buying_from")), Wording("stock", ("pieces",))


class Label(NamedTuple):
    text: str
    kind: Kind | None
    is_former: bool
    is_gross: bool
    unknown_after: str = ""
    """Words that directly follow the amount and that no list has."""


def read_labels(text: str, places: list[tuple[int, int]], led: Container[int] = ()) -> list[Label]:
    """Return the label of each amount in a text, given where they begin and end.

    The words before an amount that begins at one of `led` are its own, and not the earlier amount's.
    """
    edges = [0, *(edge for place in places for edge in place), len(text)]
    gaps = list(zip(edges[::2], edges[1::2], strict=True))
    labels: list[Label] = []
    said = None
    for (least, begin), (end, most) in pairwise(gaps):
        # In "£10 ex VAT £12" the words are the first amount's; in "€10 Members: €8" they are the second's.
        label = label_before(text[max(begin - SOURCE_REACH, least) : begin], said, is_first=not labels)
        tail = " ".join(text[end : min(end + SOURCE_REACH, most)].partition("\n")[0].split())
        leads_next = most in led or (most < len(text) and tail.endswith(":"))
        said = said_after(plain_form(tail[:LABEL_LENGTH])) if tail and not leads_next else None
        if said == "gross":
            label = label._replace(is_gross=True, kind=None if label.kind == "net" else label.kind)
        elif said:
            label = label._replace(text=tail[:LABEL_LENGTH], kind=cast(Kind, said), is_gross=False)
        elif not leads_next and HAS_LETTER.search(tail[:LABEL_LENGTH]):
            label = label._replace(unknown_after=tail[:LABEL_LENGTH])
        labels.append(label)
    return labels


def label_before(before: str, spent: str | None, *, is_first: bool) -> Label:
    """`spent` is the list whose words the amount before has taken for itself."""
    lead = words_before(before)
    said = WORDS_BEFORE.lists_in(plain_form(lead)) if lead else []
    if lead.endswith("%"):  # "Save 17%" is whole without the amount.
        said = [name for name in said if name != "saving"]
    if said[:1] == [spent]:
        del said[0]
    is_gross = "gross" in said
    while "current" in said or "gross" in said:
        del said[0]
    kinds = [name for name in said if name != "former"]
    if not kinds and spent != "bulk" and is_for_several(plain_form(lead)):
        kinds = ["bulk"]
    is_range = before == "-" and not is_first
    if not kinds and not is_range and (operator := OPERATOR.search(before[-12:])):
        kinds = [str(operator.lastgroup)]
    return Label(lead, cast(Kind, kinds[-1]) if kinds else None, "former" in said, is_gross and not kinds)


def words_before(text: str) -> str:
    """Return the last words of a text: those on its last line, or else a short line above."""
    *above, own = text.split("\n")
    if HAS_LETTER.search(own):
        return " ".join(own.split())[-LABEL_LENGTH:]
    line = next((" ".join(line.split()) for line in reversed(above) if HAS_LETTER.search(line)), "")
    return line[-LABEL_LENGTH:] if len(line) <= LABEL_LINE_LENGTH or line.endswith(":") else ""


def said_after(tail: str) -> str | None:
    """Return what the words that directly follow an amount make it, as "/mo" and "excl. VAT" do."""
    tail = tail.lstrip("(（* ")
    if BY_MEASURE.match(tail):
        return "unit"
    if is_for_several(tail):
        return "bulk"
    name = WORDS_AFTER.list_opening(tail.replace("/ ", "/"))
    return name.removesuffix("_after") if name else None


def is_for_several(words: str) -> bool:
    for phrase in BUYING.pattern.finditer(words):
        if count := SEVERAL.match(words, phrase.end()):
            return BUYING.list_of[phrase[0]] == "buying" or bool(PIECES.list_opening(words[count.end() :]))
    return False
