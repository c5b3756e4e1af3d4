"""The price's currency: by its sign, by what the page states, and by the shop's country."""

from collections import Counter

from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.pricing.shown_prices import ShownPrices
from caes_spiders.fields.stated import Chosen, Stated, offer_candidates
from caes_spiders.page.money import local_currencies, page_currency
from caes_spiders.text.money.currencies import currency_signs

MAX_DATA = 4


def currency_candidates(
    price: str, prices: ShownPrices, stated: Stated, chosen: list[Chosen]
) -> list[Candidate]:
    page = prices.page
    own_signs = list(dict.fromkeys(one.price.sign for one in prices.of_value(price) if one.price.sign))
    usual_signs = Counter(one.price.sign for one in prices.all if one.price.sign).most_common(1)
    signs = [("sign", sign) for sign in own_signs] or [("other sign", sign) for sign, _ in usual_signs]
    candidates = [*offer_candidates(chosen, "currency"), *stated.in_data("currency")[:MAX_DATA]]
    for source, sign in signs:
        if code := page_currency(page, sign):
            candidates.append(
                Candidate("currency", code, source, flags({"shared sign": len(codes_of(sign)) > 1}))
            )
    local = local_currencies(page)
    # "en" is spoken everywhere, but another language or a national domain tells the country.
    is_national = local[:1] != ["USD"] and not signs
    candidates += [
        Candidate("currency", code, "country", flags({"no sign anywhere": is_national})) for code in local[:1]
    ]
    possible = {code for _, sign in signs for code in codes_of(sign)}
    for candidate in candidates:
        fit = "fits" if candidate.value in possible else "belies"
        candidate.features |= flags({f"{fit} {signs[0][0]}": True} if signs else {})
        candidate.features |= flags({"local": candidate.value in local})
    return candidates


def codes_of(sign: str) -> list[str]:
    known = currency_signs().get(sign)
    return list(known.codes) if known else []
