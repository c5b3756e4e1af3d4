"""The time between a watch's runs, as people write it."""

import re

from caes_spiders.schema.errors import CaesError

UNIT_SECONDS = {"w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}
DURATION = re.compile(
    r"(\d{1,9}(?:\.\d{1,9})?) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
)
MAX_SECONDS = 366 * UNIT_SECONDS["d"]


def seconds_in(text: str) -> int:
    text = text.strip().lower()
    seconds = sum(float(count) * UNIT_SECONDS[unit[0]] for count, unit in DURATION.findall(text))
    if DURATION.sub("", text).strip() or not 1 <= seconds <= MAX_SECONDS:
        raise CaesError(f"`every` is a time such as 30m, 6h or 1d, of up to a year, not {text[:40]!r}.")
    return round(seconds)


def duration(seconds: int) -> str:
    """Return a time as `every` takes it."""
    return next(f"{seconds // size}{unit}" for unit, size in UNIT_SECONDS.items() if seconds % size == 0)
