"""Trade item numbers: EAN, UPC and ISBN-13."""

import re


def valid_gtin(text: str | None) -> str | None:
    """Return the digits of a GTIN that passes its check digit."""
    digits = re.sub(r"[ -]", "", text or "")
    if not re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits) or not int(digits):
        return None
    total = sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(reversed(digits)))
    return None if total % 10 else digits
