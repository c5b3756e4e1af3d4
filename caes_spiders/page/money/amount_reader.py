"""The amounts in a page's text: numbers that have a currency's sign, or an element named as a price."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from caes_spiders.page.money.cents import find_cents, is_raised
from caes_spiders.page.money.country import local_currencies
from caes_spiders.page.money.element_names import is_named_price
from caes_spiders.page.money.joined_runs import JoinedRuns
from caes_spiders.page.tags import Inside
from caes_spiders.text.money.amounts import NUMBER, amount_of
from caes_spiders.text.money.currencies import currency_code, currency_signs, decimals_of
from caes_spiders.text.money.scales import scale_pattern, zeros_of
from caes_spiders.text.money.signs import sign_after, sign_before

NEXT_NUMBER, OPENS_TEXT = re.compile(r"\s*+\d"), re.compile(r" *+\w")
JOINED_CENTS = re.compile(r"\d\d(?!\d)")
# A number that follows a letter is part of a code such as "K2" or "SGD131-1W", unless the letters are a sign.
IN_WORD, CODE_GOES_ON = re.compile(r"(?<=[A-Z])"), re.compile(r"-?\d*+[A-Z]")
RATING, WITH_CENTS = re.compile(r"[0-5][.,]\d"), re.compile(r"[.,]\d\d$")
# What may share a text run with a number that has no sign, if that is to be a price.
FILLING = re.compile(r"[\s.,*–-]*+")
RANGE_END, WIDEST_RANGE = re.compile(rf" ?[-–—~] ?({NUMBER.pattern})"), 20


class Amount(NamedTuple):
    value: Decimal
    sign: str | None
    begin: int
    end: int
    """Where it stands in the joined text, with its sign."""
    run: int
    """The text run of its first digit."""


class AmountReader:
    def __init__(self, runs: JoinedRuns) -> None:
        self.runs, self.text, self.page = runs, runs.text, runs.page

    @cached_property
    def local(self) -> list[str]:
        return list(local_currencies(self.page))

    def amounts(self) -> Iterator[Amount]:
        place = taken = 0
        while number := NUMBER.search(self.text, place):
            begin, place = number.start(), self.own_end(number)
            if amount := self.amount_at(begin, place, taken):
                place = taken = amount.end
                if amount.value:
                    yield amount

    def own_end(self, number: re.Match[str]) -> int:
        """Return where a number ends, leaving out digits that another element holds for another reason."""
        begin, end = number.span()
        run_begin, run_end = self.runs.limits_at(begin)
        if end < run_end or not NUMBER.fullmatch(self.text, begin, run_end):
            return end
        if JOINED_CENTS.match(self.text, run_end):
            run = self.runs.run_at(run_end)
            if is_raised(self.page, run) or is_named_price(self.page, run):
                return run_end  # 19<sup>99</sup>
        is_spaced = end > run_end and self.text[run_end] == " "
        if is_spaced and any(map(str.isalpha, self.text[run_begin:begin])):
            return run_end  # <a>Phone 13</a> <b>799 €</b>
        return end

    def amount_at(self, begin: int, end: int, taken: int) -> Amount | None:
        """Return the amount whose number stands there. The text up to `taken` is an earlier amount's."""
        number = self.text[begin:end]
        before = sign_before(self.text, taken, begin)
        if IN_WORD.match(self.text, begin) and (not before or CODE_GOES_ON.match(self.text, end)):
            return None
        if before and not self.is_believed(before[0], number, begin - len(before[1]), end):
            before = None
        if cents := find_cents(self.runs, number, end, has_sign=before is not None):
            end = cents.end
        zeros, end = self.scale_at(end, has_sign=before is not None)
        after = sign_after(self.text, end)
        if after and (
            self.opens_next_amount(after) or not self.is_believed(after[1], number, begin, after.end())
        ):
            after = None

        sign, first = cents.sign if cents else None, begin
        if before and not (after and "\n" in before[1]):
            sign, first = before[0], begin - len(before[1])
            if after and after[1] in currency_signs()[sign].codes:  # $25 CAD
                sign, end = after[1], after.end()
        elif after:
            sign, end = after[1], after.end()
        sign = sign or self.sign_of_range(number, begin, end)
        # "42.–" is money, unless it numbers a paragraph.
        is_dashed = cents and not cents.digits and len(number) > 1 and not OPENS_TEXT.match(self.text, end)
        if sign is None and not (is_dashed or self.is_bare_price(number, begin, end)):
            return None
        if self.text[first:begin] in ("$.", "£.", "€.") and len(number) == 2:
            number = f"0.{number}"
        value = self.value(number, cents.digits if cents else "", sign)
        value = Decimal(int(value.scaleb(zeros))) if zeros else value
        return Amount(value, sign, first, end, self.runs.run_at(begin))

    def scale_at(self, end: int, *, has_sign: bool) -> tuple[int, int]:
        """Return the power of ten that a word after a number gives it, and where that word ends."""
        if not self.text[end : end + 2].lstrip()[:1].isalpha():
            return 0, end
        if not (scale := scale_pattern().match(self.text, end, self.runs.limits_at(end - 1)[1])):
            return 0, end
        word = scale[1]
        # A capital may open a name, as in "€12 Mila dress", and "5m €9" is a length and its price.
        is_name = word.istitle() and len(word) > 1 and not word.lower().endswith("illion")
        if (has_sign and not is_name) or (len(word) > 1 and sign_after(self.text, scale.end())):
            return zeros_of(word.lower(), self.page.attribute(0, "lang")[:2].lower()), scale.end()
        return 0, end

    def sign_of_range(self, number: str, begin: int, end: int) -> str | None:
        """Return the sign that a range such as "39–79 €" has only at its end."""
        higher = RANGE_END.match(self.text, end)
        if not higher or self.text[self.runs.limits_at(begin)[0] : begin].strip():
            return None
        sign, low = sign_after(self.text, higher.end()), amount_of(number)
        is_range = low < amount_of(higher[1]) <= WIDEST_RANGE * low
        is_alike = bool(WITH_CENTS.search(number)) == bool(WITH_CENTS.search(higher[1]))
        return sign[1] if sign and is_range and is_alike and not currency_signs()[sign[1]].doubtful else None

    def value(self, number: str, cents: str, sign: str | None) -> Decimal:
        if cents:
            return Decimal(f"{int(amount_of(number))}.{cents}")
        if sign is None:
            return amount_of(number, self.local[0] if self.local else None)
        return amount_of(number, currency_code(sign, self.local)).scaleb(currency_signs()[sign].power)

    def opens_next_amount(self, sign: re.Match[str]) -> bool:
        """Tell whether the sign after a number is the next number's, as in "K2 €5"."""
        if not (following := NEXT_NUMBER.match(self.text, sign.end())):
            return False
        outline, places = self.page.outline, (sign.start() - 1, sign.start(1), following.end() - 1)
        own, node, other = (outline.run_nodes[self.runs.run_at(place)] for place in places)
        back, forth = (outline.depths[self.page.common_ancestor(node, one)] for one in (own, other))
        if back != forth:
            return forth > back
        return len(following[0]) == 1 or ("\n" in sign[0] and "\n" not in following[0])

    def is_believed(self, sign: str, number: str, begin: int, end: int) -> bool:
        """Tell whether letters that mostly mean something else, such as "R" or "TOP", name money here."""
        meaning = currency_signs()[sign]
        if not meaning.doubtful:
            return True
        if sign == meaning.codes[0] and number[-1 - decimals_of(sign) :][0] in ".,":
            return True
        if meaning.power:  # "1080p" and "12 ct" are no small change.
            is_local = sign == "p" and len(number) <= 2 and "GBP" in self.local
        else:
            is_local = any(code in self.local for code in meaning.codes)
        return is_local or self.fills_price_element(begin, end)

    def is_bare_price(self, number: str, begin: int, end: int) -> bool:
        if RATING.fullmatch(number) or not self.stands_alone(begin, end):
            return False
        outline, run = self.page.outline, self.runs.run_at(begin)
        is_struck_sum = outline.flags[outline.run_nodes[run]] & Inside.STRUCK and WITH_CENTS.search(number)
        return bool(is_struck_sum) or is_named_price(self.page, run)

    def fills_price_element(self, begin: int, end: int) -> bool:
        """Tell whether a stretch of text stands alone in an element that is named as a price."""
        return self.stands_alone(begin, end) and is_named_price(self.page, self.runs.run_at(begin))

    def stands_alone(self, begin: int, end: int) -> bool:
        return bool(
            FILLING.fullmatch(self.text, self.runs.limits_at(begin)[0], begin)
            and FILLING.fullmatch(self.text, end, self.runs.limits_at(end - 1)[1])
        )
