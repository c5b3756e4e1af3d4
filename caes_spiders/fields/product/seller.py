"""Who sells the product, and whether it is new."""

from caes_spiders.content.headline import names_site
from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.stated import Chosen, Stated, offer_candidates
from caes_spiders.page.declared.own_product import TITLE_SEPARATOR
from caes_spiders.text.wording import Wording, plain_form

CONDITIONS = Wording("product", ("refurbished", "used", "new"))
MAX_DATA, LEAST_SITE_LENGTH = 2, 3


def condition_candidates(
    focus: Focus, stated: Stated, chosen: list[Chosen], labelled: list[Candidate]
) -> list[Candidate]:
    candidates = [*offer_candidates(chosen, "condition"), *stated.in_data("condition")[:MAX_DATA]]
    for candidate in labelled:
        if condition := CONDITIONS.list_opening(plain_form(candidate.value)):
            candidates.append(Candidate("condition", condition, "label", candidate.features, candidate.node))
    # "New" in a name is mostly a brand's or an advertisement's word.
    in_name = [word for word in CONDITIONS.lists_in(plain_form(focus.name)) if word != "new"]
    return candidates + [Candidate("condition", condition, "name") for condition in in_name[:1]]


def seller_candidates(
    focus: Focus, stated: Stated, chosen: list[Chosen], labelled: list[Candidate]
) -> list[Candidate]:
    """Return who else may sell here. A shop that names itself as the seller is no marketplace."""
    candidates = [*offer_candidates(chosen, "seller"), *stated.in_data("seller")[:MAX_DATA], *labelled]
    for candidate in candidates:
        candidate.value = candidate.value.removesuffix(".")
        candidate.features |= flags(
            {"is site": is_the_shop(focus, candidate.value), "a number": candidate.value.isdecimal()}
        )
    return candidates


def is_the_shop(focus: Focus, name: str) -> bool:
    page, letters = focus.page, "".join(filter(str.isalnum, plain_form(name)))
    domain = (page.site or "").partition(".")[0].replace("-", "")
    in_title = name.lower() in (
        part.strip().lower() for part in TITLE_SEPARATOR.split(page.declared.title[:300])[1:]
    )
    is_alike = min(len(domain), len(letters)) >= LEAST_SITE_LENGTH and (
        letters.startswith(domain) or letters in domain
    )
    return names_site(page, name) or in_title or is_alike
