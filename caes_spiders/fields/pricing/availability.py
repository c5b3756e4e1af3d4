"""Whether the product can be bought: by what the page states, its notices, and its button."""

from collections.abc import Iterator

from caes_spiders.fields.candidates import Candidate, Decision, Features, Scorer, flags
from caes_spiders.fields.pricing.buttons import LABEL_LENGTH, MAX_INPUTS, Button, is_disabled, kind_of
from caes_spiders.fields.pricing.choices import QUANTITY_NAME, Option, choice_at
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.pricing.notices import CONTROL_REACH, DOUBTS, Notices
from caes_spiders.fields.stated import Chosen, Stated, offer_candidates
from caes_spiders.fields.stated.stated_offer import status_of
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.stock import availability_of

MAX_DATA, CLASS_LEVELS = 6, 12
KINDS = ("buy", "notify")
STOCK_LINE = frozenset({"named stock", "after its label"})
ORDERS = ("PreOrder", "PreSale", "BackOrder", "MadeToOrder")
PLAIN_STATUSES = ("InStock", "OutOfStock")
STATE_CLASS = markup_pattern("product", "stock_state")


class Stock:
    def __init__(
        self, focus: Focus, buttons: list[Button], price: str | None, places: list[int], options: list[Option]
    ) -> None:
        """`places` are the blocks that show the price."""
        self.focus, self.page, self.buttons, self.price = focus, focus.page, buttons, price
        self.places, self.options = places[:3], options
        notices = Notices(focus, buttons, self.places, options)
        self.notices = list(notices.candidates())
        if not (self.notices or notices.buying or focus.is_card):
            self.notices += notices.in_names()

    def find(self, stated: Stated, chosen: list[Chosen], scorer: Scorer) -> tuple[Decision, str | None]:
        """Return the availability, and schema.org's finer value for it."""
        candidates = [
            *offer_candidates(chosen, "stock_status"),
            *stated.in_data("stock")[:MAX_DATA],
            *self.notices,
            *self.in_classes(),
            *self.in_options(),
            *map(self.of_button, self.buttons),
        ]
        if not any(is_plain(one) for one in candidates if one.source != "button"):
            candidates += self.other_control()
        statuses = {candidate: candidate.value for candidate in candidates}
        for candidate in candidates:
            candidate.field, candidate.value = "availability", availability_of(candidate.value) or ""
            # A source means one thing where it says "in stock", and another where it says "sold out".
            candidate.source += " out" if candidate.value == "OutOfStock" else " in"
        can_be_ordered = any(statuses[one] in ORDERS and is_plain(one) for one in candidates)
        case = self.case_against(candidates) | flags({"out against an advance order": can_be_ordered})
        plain = [one for one in candidates if is_plain(one)]
        is_said = any(one.source in ("notice out", "markup out") for one in plain)
        conflict = flags({"in conflict": is_said and any(one.value == "InStock" for one in plain)})
        said = {one.source for one in plain}
        doubts = flags(
            {
                "in with the button shut": "button out" in said and "button in" not in said,
                "in by a control alone": said == {"control in"},
                "in with nothing shown": said.isdisjoint(("button in", "notice in", "control in")),
            }
        )
        for candidate in candidates:
            candidate.features |= conflict
            candidate.features |= case if candidate.value == "OutOfStock" else doubts
        availability = scorer.decide("availability", candidates)
        agreeing = [one for one in candidates if one.value == availability.value and is_plain(one)]
        finer = (statuses[one] for one in agreeing if statuses[one] not in PLAIN_STATUSES)
        return availability, next(finer, availability.value)

    def case_against(self, candidates: list[Candidate]) -> Features:
        """Describe all that the page plainly shows, for the candidates that say it is sold out."""
        sure = [one for one in candidates if is_plain(one)]
        plain = {one.source for one in sure}
        notices = [one for one in sure if one.source == "notice out"]
        kinds = {(one.source, kind) for one in sure for kind in KINDS if f"{kind} button" in one.features}
        # A control that is only named for buying counts where no worded one is.
        has_button = ("button in", "buy") in kinds or (
            "button in" in plain and ("button out", "buy") not in kinds
        )
        is_stated = not plain.isdisjoint(("markup out", "meta out", "platform out"))
        is_uncontested = plain.isdisjoint(("notice in", "markup in", "platform in"))
        is_undenied = is_stated and is_uncontested
        # With no price on show, the notice stands in its place.
        is_by_price = any(
            (self.price is None or "by price" in one.features) and "in a row" not in one.features
            for one in notices
        )
        # No price and a disabled button: a script has probably not run yet, so this is not sold out.
        is_unfilled = self.price is None and plain == {"button out"} and ("button out", "notify") not in kinds
        return flags(
            {
                "out before the page is filled": is_unfilled,
                "out with a button": has_button and not is_undenied,
                "out with no price": self.price is None,
                "out only in doubt": not any(source.endswith(" out") for source in plain),
                "out in a notice": notices,
                "out in the stock line": any(not STOCK_LINE.isdisjoint(one.features) for one in notices),
                "out against the markup": not is_stated and not plain.isdisjoint(("markup in", "meta in")),
                "out in the first button's place": any(
                    "in the first button's place" in one.features for one in notices
                ),
                "out with a size left": "options in" in plain and not is_undenied,
                "out against a notice": "notice in" in plain,
                "out against the shop's data": not plain.isdisjoint(("platform in", "data variant in")),
                "out stated and not denied": is_undenied,
                "out by the price and not denied": is_by_price and is_uncontested and not is_stated,
                "out shown and stated": is_stated and notices,
                "out shown and no button": notices and not has_button,
                "out shown and button shut": notices and "button out" in plain and not has_button,
                "out with a choice to make": not (notices or is_stated or "options out" in plain)
                and (self.options or self.has_choices()),
                "out with only a reminder": ("button out", "notify") in kinds and not has_button,
            }
        )

    def has_choices(self) -> bool:
        """Tell whether a size or the like must be chosen above the button, which is shut until then."""
        page, anchor = self.page, self.focus.anchor
        end = max((one.node for one in self.buttons if one.is_disabled), default=anchor)
        inputs = page.within("input", anchor, end)[:MAX_INPUTS]
        return bool(page.within("select", anchor, end)) or any(
            page.attribute(one, "type") == "radio" for one in inputs
        )

    def in_classes(self) -> Iterator[Candidate]:
        """Yield what a class around the name or the price says, such as `price--sold-out`."""
        page, focus = self.page, self.focus
        starts = (focus.anchor, *map(focus.node_of, self.places[:1]))
        around = (node for start in starts for node in (start, *page.ancestors(start))[:CLASS_LEVELS])
        for node in filter(focus.span.__contains__, dict.fromkeys(around)):
            for state in STATE_CLASS.finditer(page.outline.classes[node][:1000]):
                yield Candidate("availability", status_of(state[1]) or "", "class", node=node)

    def in_options(self) -> Iterator[Candidate]:
        """Yield that some sizes are left, where their controls mark others as sold out, or that none is."""
        for option in self.options:
            is_chosen_gone = any(one.is_gone and one.is_chosen for one in option.choices)
            if len({one.is_gone for one in option.choices}) > 1 and not is_chosen_gone:
                yield Candidate("availability", "InStock", "options")
            elif all(one.is_gone for one in option.choices) and not any(one.is_open for one in self.buttons):
                yield Candidate("availability", "OutOfStock", "options")

    def of_button(self, button: Button) -> Candidate:
        features = self.focus.features(button.node) | {f"{button.kind} button": 1.0}
        return Candidate(
            "availability", "InStock" if button.is_open else "OutOfStock", "button", features, button.node
        )

    def other_control(self) -> Iterator[Candidate]:
        """Yield a weak sign of stock: a price, with some control after it whose words are not known."""
        if self.price is None or self.focus.is_card:
            return
        page, first = self.page, self.places[0] if self.places else self.focus.headline
        blocks = page.blocks[first : first + CONTROL_REACH]
        start, end = (blocks[0].node, page.outline.ends[blocks[-1].node]) if blocks else (0, 0)
        links = page.within("a", start, end)[:CONTROL_REACH]
        buttons = [
            *page.within("button", start, end)[:CONTROL_REACH],
            *(
                link
                for link in links
                if markup_pattern("product", "button").search(page.outline.classes[link])
            ),
        ]
        worded = [
            node
            for node in sorted(buttons)
            if sum(map(str.isalpha, page.text_of(node)[:LABEL_LENGTH])) > 2
            and not (choice_at(page, self.options, node) or kind_of(page.text_of(node)))
        ]
        inputs = page.within("input", start, end)[:MAX_INPUTS]
        is_shut = worded and all(is_disabled(page, node) for node in worded)
        if is_shut and not (self.buttons or self.options):
            yield Candidate(
                "availability", "OutOfStock", "control", self.focus.features(worded[0]), worded[0]
            )
        elif buttons or inputs or page.within("form", start, end):
            is_counted = any(QUANTITY_NAME.search(page.attribute(one, "name")) for one in inputs)
            yield Candidate("availability", "InStock", "control", flags({"with a quantity": is_counted}))


def is_plain(candidate: Candidate) -> bool:
    """Tell whether a candidate is surely about this product, and not kept unseen for a script to show."""
    return candidate.features.keys().isdisjoint(DOUBTS) and not candidate.source.startswith("script")
