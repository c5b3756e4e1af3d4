"""Which of several offers the page is showing: the one that its URL or its order form chooses."""

from functools import cached_property, lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from caes_spiders.fields.stated.stated_offer import MAX_OFFERS, Offer
from caes_spiders.page import Page

CHOSEN_CONTROLS = "input[type=hidden][name=id], input[name*=variant], input[name*=variation], input[checked]"
CHOSEN_OPTIONS = "option[selected]"
MAX_CONTROLS = 200
# A shorter id, such as "2", may be any parameter's value.
LEAST_ID_LENGTH = 3


class Selection:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.path, self.parameters = url_parts(page.known_url or "")
        self.values = {value for _, value in self.parameters} | set(self.path.split("/"))

    def linked(self, offers: list[Offer]) -> list[Offer]:
        """Return the offers that the URL fits best, unless it fits all alike."""
        fits = [self.fit(offer) for offer in offers]
        best = max(fits, default=0)
        fitting = [offer for offer, fit in zip(offers, fits, strict=True) if fit == best]
        return fitting if best > 0 and len(fitting) < len(offers) else []

    def fit(self, offer: Offer) -> int:
        """Count the parts of the URL that name an offer. Others, as for tracking, do not matter."""
        path, parameters = url_parts(offer.url or "")
        choices = {(name.lower(), value.lower()) for name, value in (offer.choices | offer.options).items()}
        codes = {code.lower() for code in (offer.id, offer.sku, offer.gtin) if code}
        is_named = any(len(code) >= LEAST_ID_LENGTH for code in codes & self.values)
        is_at_path = bool(offer.url) and path == self.path
        return len((parameters | choices) & self.parameters) + is_named + is_at_path

    def preset(self, offers: list[Offer]) -> list[Offer]:
        """Return the offers that the order form holds when the page opens."""
        chosen = [offer for offer in offers if offer.is_default or self.is_in_form(offer)]
        return chosen if len(chosen) < len(offers) else []

    def is_in_form(self, offer: Offer) -> bool:
        if any(len(code) >= LEAST_ID_LENGTH and code in self.form_values for code in keys_of(offer)):
            return True
        values = (offer.choices or offer.options).values()
        return bool(values) and all(value.lower() in self.form_values for value in values)

    @cached_property
    def form_values(self) -> set[str]:
        controls = self.page.select(f"{CHOSEN_CONTROLS}, {CHOSEN_OPTIONS}")[:MAX_CONTROLS]
        return {control.get("value").lower() for control in controls} - {""}


@lru_cache(maxsize=MAX_OFFERS)
def url_parts(url: str) -> tuple[str, frozenset[tuple[str, str]]]:
    """Return a URL's path, and the parameters of its query and its fragment, in lower case."""
    try:
        parts = urlsplit(url[:2000].lower())
    except ValueError:
        return "", frozenset()
    parameters = parse_qsl(f"{parts.query}&{parts.fragment}") if parts.query or parts.fragment else ()
    return unquote(parts.path).rstrip("/"), frozenset(parameters)


def keys_of(offer: Offer) -> list[str]:
    """Return what may identify a variant in another source, surest first."""
    parameters = sorted(value for _, value in url_parts(offer.url or "")[1])
    return [key.lower() for key in (offer.id, *parameters, offer.sku, offer.gtin) if key]
