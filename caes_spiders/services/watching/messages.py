"""Changes and failures in words."""

import re
from collections.abc import Sequence
from urllib.parse import quote, urlsplit, urlunsplit

from caes_spiders.schema.change import Change
from caes_spiders.schema.watch import Watch
from caes_spiders.services.watching.periods import duration
from caes_spiders.services.watching.rules import percent_fallen, rules_in_words
from caes_spiders.store.alerts import Message

MAX_LISTED, MAX_NAME_LENGTH = 100, 200
ORDER = ("price", "stock", "new", "vanished", "unlisted")
# Each service escapes markup in its own way, or not at all, so its characters are replaced.
LOOK_ALIKES = str.maketrans("<>[]*`~|", "‹›()∗'∼∣")
# Control characters, and the marks that would turn the rest of the line around.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The beginnings of a mention, a link and an HTML entity.
ACTIVE = re.compile(r"@|:(?=//)|\bwww(?=\.)|&(?=#?\w+;)", re.IGNORECASE)


def changes_message(watch: str, changes: Sequence[Change]) -> Message:
    """Return one message for a run, with the deepest falls in price first."""
    ordered = sorted(changes, key=lambda change: (ORDER.index(change["change"]), -percent_fallen(change)))
    entries = [
        f"{harmless(one['name'])}: {in_words(one)}{caution(one)}\n{harmless_url(one['url'])}"
        for one in ordered[:MAX_LISTED]
    ]
    if more := len(ordered[MAX_LISTED:]):
        entries.append(f"And {more} more, which `caes changes` lists.")
    return Message(f"{watch}: {len(changes)} change{'s' * (len(changes) > 1)}", "\n\n".join(entries))


def failure_message(watch: str, failure: str) -> Message:
    return Message(
        f"{watch} is failing", f"{harmless(failure)}\n\nThe watch goes on. This is said only once."
    )


def harmless(text: str) -> str:
    """Return a page's text on one line, so that no chat service reads a mention, a link or markup in it."""
    line = " ".join(CONTROLS.sub("", " ".join(text.split())).split())[:MAX_NAME_LENGTH]
    return ACTIVE.sub("\\g<0>\N{ZERO WIDTH SPACE}", line.translate(LOOK_ALIKES))


def harmless_url(url: str) -> str:
    """Return the same URL with the characters that a chat service could act on percent-encoded."""
    parts = urlsplit(url)
    path, query, fragment = (quote(part, safe="%/?=&+,;:!$'()") for part in parts[2:])
    return urlunsplit((parts.scheme, parts.netloc, path, query, fragment))


def in_words(change: Change) -> str:
    """Return a change as "39.90 → 34.90 EUR", "sold out" or the like."""
    now = amount(change["price"], change["currency"])
    if change["change"] == "price":
        was = amount(
            change["old"], change["old_currency"] if change["old_currency"] != change["currency"] else None
        )
        return f"{was} → {now}"
    if change["change"] == "stock":
        return f"back in stock, {now}" if change["new"] == "InStock" else "sold out (was in stock)"
    return {
        "new": f"new, {now}",
        "vanished": f"gone (was {now})",
        "unlisted": f"no longer listed (was {now})",
    }[change["change"]]


def amount(price: str | None, currency: str | None) -> str:
    return f"{price} {currency or ''}".strip() if price else "no price"


def caution(change: Change) -> str:
    if not change["suspect"]:
        return ""
    if "confirmed" not in change:
        return " (suspect)"
    return (
        " (suspect, but confirmed by a second fetch)"
        if change["confirmed"]
        else " (suspect, and not confirmed by a second fetch)"
    )


def watch_in_words(watch: Watch) -> dict[str, str]:
    """Return a watch's facts by their headings."""
    options = {
        name: " ".join(value) if isinstance(value, list) else value for name, value in watch["crawl"].items()
    }
    crawl = [
        str(options.pop("query", "")),
        *(f"--{name.replace('_', '-')} {value}" for name, value in options.items()),
    ]
    status = [
        watch["status"],
        watch["failure"],
        watch["undelivered"] and f"{watch['undelivered']} undelivered",
    ]
    return {
        "Crawl": " ".join(crawl).strip()[:MAX_NAME_LENGTH],
        "Every": duration(watch["every"]) if watch["every"] else "",
        "Alert on": rules_in_words(watch),
        "Notify": ", ".join(watch["notify"]),
        "Last run (UTC)": (watch["ran_at"] or "")[:16].replace("T", " "),
        "Status": "; ".join(map(str, filter(None, status))),
    }
