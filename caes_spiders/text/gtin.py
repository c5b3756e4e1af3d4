"""Global trade item numbers: EAN, UPC and ISBN."""

import re

from stdnum import ean, isbn

# GS1 leaves these to each shop for its own goods and coupons. The prefixes are those of the 13-digit form.
RESTRICTED = re.compile(r"2|02|04|98|99")


def valid_gtin(text: str | None) -> str | None:
    """Return the digits of a GTIN that passes its check digit and means the same in every shop."""
    digits = re.sub(r"[ -]", "", text or "").upper()
    if re.fullmatch(r"[0-9]{9}[0-9X]", digits):
        return str(isbn.to_isbn13(digits)) if isbn.is_valid(digits) else None
    if not re.fullmatch(r"[0-9]{8}|[0-9]{12,14}", digits) or not int(digits) or not ean.is_valid(digits):
        return None
    is_restricted = digits.startswith("2") if len(digits) == 8 else RESTRICTED.match(digits.zfill(14), 1)
    return None if is_restricted else digits
