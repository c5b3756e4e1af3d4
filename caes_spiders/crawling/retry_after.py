"""The Retry-After header (RFC 9110, 10.2.3), which sites and search services both send."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def retry_after(header: str | None) -> float | None:
    """Return the seconds that the header asks for, as a number or as a date in any of HTTP's three forms."""
    with suppress(ValueError, TypeError, OverflowError):
        if header and header.strip().replace(".", "", 1).isdigit():
            return float(header)
        moment = parsedate_to_datetime(header or "")
        # The asctime form names no zone, and means UTC.
        moment = moment.replace(tzinfo=moment.tzinfo or UTC)
        return max(0, (moment - datetime.now(UTC)).total_seconds())
    return None
