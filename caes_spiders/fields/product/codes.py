"""The product's codes: the shop's own, the maker's and the global one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import log1p
from urllib.parse import parse_qsl, unquote, urlsplit

from caes_spiders.fields.candidates import Candidate, Scorer, flags
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.product.labelled import CODE
from caes_spiders.fields.stated import Chosen, Stated, offer_candidates
from caes_spiders.text.data import markup_pattern
from caes_spiders.text.gtin import valid_gtin

URL_CODE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]{0,8}\d)[A-Za-z0-9]{4,20}(?![A-Za-z0-9])")
LONG_NUMBER = re.compile(r"(?<!\d)\d{5,20}(?![A-Za-z0-9])")
# A year, or a word with a few digits, as "summer2024" and "v2pro" are.
URL_WORD = re.compile(r"20[0-3]\d|(?=.*[a-z]{2})[a-z]*\d{1,4}[a-z]*")
MEASURE = re.compile(r"\d{1,4}[a-z]{1,5}|\d{1,4}x\d{1,4}[a-z]{0,2}")
ORDER_FIELD = markup_pattern("product", "code_field")
CODE_PARAMETER = markup_pattern("product", "code_parameter")
CODE_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product-id", "data-productid", "data-product-code")
LEAST_LENGTH, PER_SOURCE, MAX_INPUTS, MAX_MENTIONS = 2, 3, 300, 30


class Codes:
    def __init__(
        self, focus: Focus, stated: Stated, chosen: list[Chosen], labelled: dict[str, list[Candidate]]
    ) -> None:
        self.focus, self.stated, self.chosen, self.labelled = focus, stated, chosen, labelled
        self.page = focus.page
        url = urlsplit(self.page.absolute(self.page.known_url) or "")
        named = (value for name, value in parse_qsl(url.query[:2000]) if CODE_PARAMETER.search(name))
        self.tail = f"{unquote(url.path)} {' '.join(named)}"[:500]
        self.of_others = other_variants_codes(chosen)

    def find(self, field: str, scorer: Scorer) -> str | None:
        candidates = self.sku_candidates() if field == "sku" else self.candidates(field)
        if field == "gtin":
            valid = ((one, valid_gtin(one.value)) for one in candidates)
            candidates = [replace(one, value=gtin) for one, gtin in valid if gtin]
        for candidate in candidates:
            candidate.features |= flags({"another variant's": identity(candidate.value) in self.of_others})
        chosen = scorer.choose(field, candidates)
        if chosen is None or chosen not in candidates or field == "gtin":
            return chosen.value if chosen else None
        # The spelling on show is the one that people know.
        shown = (
            one
            for one in candidates
            if "shown" in one.features and identity(one.value) == identity(chosen.value)
        )
        return next(shown, chosen).value

    def candidates(self, field: str) -> list[Candidate]:
        return [
            *offer_candidates(self.chosen, field),
            *self.labelled[field],
            *self.stated.in_data(field)[: 2 * PER_SOURCE],
            *self.named(field),
        ]

    def sku_candidates(self) -> list[Candidate]:
        products = ((one.statement.source, one.statement.whole.id) for one in self.chosen)
        in_url = LONG_NUMBER.findall(self.tail)[::-1] + URL_CODE.findall(self.tail)[::-1]
        others = {
            "id": self.stated.in_data("id"),
            "mpn": [*offer_candidates(self.chosen, "mpn"), *self.labelled["mpn"]],
            "gtin": [*offer_candidates(self.chosen, "gtin"), *self.labelled["gtin"]],
        }
        candidates = [
            *self.candidates("sku"),
            *(Candidate("sku", code, f"{source} id") for source, code in products if code),
            *(
                replace(one, field="sku", source=f"{one.source} {kind}", features=one.features.copy())
                for kind, found in others.items()
                for one in found[:PER_SOURCE]
            ),
            *self.in_order_form(),
            *self.in_attributes(),
            *(
                Candidate("sku", code, "URL", flags({"later in URL": rank}))
                for rank, code in enumerate(list(dict.fromkeys(in_url))[:PER_SOURCE])
            ),
        ]
        candidates = [one for one in candidates if len(one.value) >= LEAST_LENGTH]
        codes = {one.value for one in candidates}
        text = " ".join(self.page.outline.runs)
        shapes = {code: self.shape(code, codes, text) for code in codes}
        labelled = {identity(one.value) for one in self.labelled["sku"] if is_plainly_labelled(one)}
        for candidate in candidates:
            candidate.features |= shapes[candidate.value]
            code, source = identity(candidate.value), candidate.source
            candidate.features |= flags(
                {
                    "plainly labelled": code in labelled,
                    "unshown beside a labelled one": labelled and not candidate.features["in text"],
                    "the name's word in the URL": source == "URL" and code in identity(self.focus.name),
                    "a word of the URL": source == "URL" and URL_WORD.fullmatch(candidate.value),
                    "labelled as a GTIN but none": source == "label gtin"
                    and not candidate.value.replace("-", "").isdecimal(),
                }
            )
        return candidates

    def shape(self, code: str, codes: set[str], text: str) -> dict[str, float]:
        return {
            "in text": log1p(min(text.count(code), 3)),
            **flags(
                {
                    "in URL": identity(code) in identity(self.tail),
                    "in name": identity(code) in identity(self.focus.name),
                    "digits": code.isdigit(),
                    "no digit": not any(map(str.isdigit, code)),
                    "short": len(code) < 4,
                    "long": len(code) > 12,
                    "very long": len(code) > 24,
                    "spaced": " " in code,
                    "words of the name": " " in code and code.lower() in self.focus.name.lower(),
                    "like gtin": len(code) > 10 and valid_gtin(code),
                    "like a measure": MEASURE.fullmatch(code),
                    "extends another": any(
                        other != code and len(other) > 4 and other in code for other in codes
                    ),
                }
            ),
        }

    def named(self, field: str) -> Iterator[Candidate]:
        """Yield codes in elements whose class calls them one."""
        outline = self.page.outline
        short = [
            node for node in self.focus.named(field) if 0 < outline.stops[node] - outline.starts[node] < 4
        ]
        for node in short[:PER_SOURCE]:
            text = self.page.text_of(node)[:80].rpartition(":")[2]
            if codes := CODE.findall(text):
                code = next((code for code in codes if any(map(str.isdigit, code))), codes[-1])
                yield Candidate(field, code, "named", self.focus.features(node), node)

    def in_order_form(self) -> Iterator[Candidate]:
        page = self.page
        inputs = (
            node
            for node in page.nodes("input")[:MAX_INPUTS]
            if ORDER_FIELD.search(page.attribute(node, "name")[:60])
        )
        for node in sorted(inputs, key=lambda node: abs(node - self.focus.anchor))[:PER_SOURCE]:
            if CODE.fullmatch(code := page.attribute(node, "value")[:60]):
                yield Candidate("sku", code, "form", flags({"teaser": self.focus.is_teaser(node)}), node)

    def in_attributes(self) -> Iterator[Candidate]:
        """Yield the first code under each of the attributes in which themes keep one."""
        for name in filter(self.page.outline.attribute_names.__contains__, CODE_ATTRIBUTES):
            start = self.page.html.find(f' {name}="')
            code = CODE.match(self.page.html, start + len(name) + 3) if start >= 0 else None
            if code:
                yield Candidate("sku", code[0], "attribute", flags({"attribute sku": "sku" in name}))


def is_plainly_labelled(code: Candidate) -> bool:
    doubts = ("no colon", "hidden", "teaser", "suggested", "later label")
    has_digit = any(map(str.isdigit, code.value))
    return has_digit and " " not in code.value and code.features.keys().isdisjoint(doubts)


def other_variants_codes(chosen: list[Chosen]) -> set[str]:
    """Return the codes of the variants that are plainly not on show."""
    own = {
        code
        for one in chosen
        for offer in one.offers
        if one.statement.offers[1:]
        for code in (offer.sku, offer.gtin, offer.mpn)
    }
    others = set()
    for statement, offers, features in chosen:
        is_certain = "linked" in features or "preset" in features
        for other in statement.offers:
            if offers and (is_certain or other.price != offers[0].price):
                others |= {other.sku, other.gtin, other.mpn}
    return {identity(code) for code in others - own if code}
