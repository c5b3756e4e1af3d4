"""Changes and failures in words."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from urllib.parse import quote, urlsplit, urlunsplit

from caes_spiders.schema.change import Change
from caes_spiders.schema.watch import Health, Watch
from caes_spiders.services.watching.periods import duration
from caes_spiders.services.watching.rules import is_of_page, percent_fallen, rules_in_words
from caes_spiders.store.alerts import Message

MAX_LISTED, MAX_NAME_LENGTH = 100, 200
MAX_PARTS, MAX_PASSAGES, MAX_PASSAGE_LENGTH = 5, 4, 400
ORDER = ("undercut", "price", "below", "stock", "new", "vanished", "unlisted", "text")
# Each service escapes markup in its own way, or not at all, so its characters are replaced.
LOOK_ALIKES = str.maketrans("<>[]*`~|", "‹›()∗'∼∣")
# Control characters, and the marks that would turn the rest of the line around.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The beginnings of a mention, a link and an HTML entity.
ACTIVE = re.compile(r"@|:(?=//)|\bwww(?=\.)|&(?=#?\w+;)", re.IGNORECASE)


def changes_message(watch: str, changes: Sequence[Change], *, marks_lowest: bool = False) -> Message:
    """Return one message for a run, with the deepest falls in price first."""
    ordered = sorted(changes, key=lambda change: (ORDER.index(change["change"]), -percent_fallen(change)))
    body = listing(
        [entry_of(one, marks_lowest=marks_lowest) for one in ordered[:MAX_LISTED]], len(ordered[MAX_LISTED:])
    )
    return Message(f"{watch}: {len(changes)} change{'s' * (len(changes) > 1)}", body, ordered)


def entry_of(change: Change, *, marks_lowest: bool = False) -> str:
    lowest = " (the lowest yet)" if marks_lowest and change["lowest_ever"] else ""
    lines = [f"{harmless(change['name'])}: {in_words(change)}{lowest}{caution(change)}"]
    for sign, text in (("−", change["old"]), ("+", change["new"])) if change["change"] == "text" else ():
        lines += [
            f"{sign} {harmless(line, MAX_PASSAGE_LENGTH)}"
            for line in (text or "").splitlines()[:MAX_PASSAGES]
        ]
    return "\n".join([*lines, harmless_url(change["url"])])


def listing(entries: Sequence[str], more: int = 0) -> str:
    return "\n\n".join([*entries, *([f"And {more} more, which `caes changes` lists."] if more else [])])


def in_parts(message: Message, fits: Callable[[Message], bool]) -> list[Message]:
    """Return a message in parts that a service takes whole. The last counts the changes that are left out."""
    if fits(message) or not message.changes:
        return [message]
    entries, total = message.body.split("\n\n")[:MAX_LISTED], len(message.changes)
    bodies: list[list[str]] = []
    while entries and len(bodies) < MAX_PARTS:
        sizes = range(1, len(entries) + 1)
        size = bisect_left(
            sizes,
            True,
            key=lambda size: not fits(Message(f"{message.title} (0/0)", listing(entries[:size], total))),
        )
        # An entry that is too long by itself is only counted.
        bodies += [entries[:size]] if size else []
        entries = entries[size or 1 :]
    *whole, last = bodies or [[]]
    texts = [*map(listing, whole), listing(last, total - sum(map(len, bodies)))]
    return [
        Message(message.title + f" ({place}/{len(texts)})" * bool(whole), text)
        for place, text in enumerate(texts, 1)
    ]


def health_message(watch: str, health: Health, cause: str | None) -> Message:
    if health == "healthy":
        return Message(f"{watch} has recovered", "Its pages can be read again.")
    advice = (
        "What could not be read counts as unknown, not as changed. You will be told when it has recovered."
    )
    return Message(f"{watch} is {health}", f"{harmless(cause or '', MAX_PASSAGE_LENGTH)}\n\n{advice}")


def harmless(text: str, length: int = MAX_NAME_LENGTH) -> str:
    """Return a page's text on one line, so that no chat service reads a mention, a link or markup in it."""
    line = " ".join(CONTROLS.sub("", " ".join(text.split())).split())[:length]
    return ACTIVE.sub("\\g<0>\N{ZERO WIDTH SPACE}", line.translate(LOOK_ALIKES))


def harmless_url(url: str) -> str:
    """Return the same URL with the characters that a chat service could act on percent-encoded."""
    parts = urlsplit(url)
    path, query, fragment = (quote(part, safe="%/?=&+,;:!$'()") for part in parts[2:])
    return urlunsplit((parts.scheme, parts.netloc, path, query, fragment))


def in_words(change: Change) -> str:
    """Return a change as "39.90 → 34.90 EUR", "sold out" or the like."""
    now = amount(change["price"], change["currency"])
    if is_of_page(change):
        return {"new": "a new page", "text": "the text has changed"}.get(change["change"], "the page is gone")
    stock = ", but sold out" * (change["availability"] == "OutOfStock")
    if change["change"] == "price":
        was = amount(
            change["old"], change["old_currency"] if change["old_currency"] != change["currency"] else None
        )
        return f"{was} → {now}{stock}"
    if own := change.get("undercuts"):
        compared = "" if change["new"] == change["price"] else f", which compares as {change['new']},"
        named = harmless(own["sku"] or own["name"] or "")
        return f"{now}{compared} undercuts your {amount(change['old'], own['currency'])} ({named})"
    if change["change"] == "stock":
        return f"back in stock, {now}" if change["new"] == "InStock" else "sold out (was in stock)"
    return {
        "new": f"new, {now}{stock}",
        "below": f"{now} is under your limit{stock}",
        "vanished": f"gone (was {now})",
        "unlisted": f"no longer listed (was {now})",
    }[change["change"]]


def amount(price: str | None, currency: str | None) -> str:
    return f"{price} {currency or ''}".strip() if price else "no price"


def caution(change: Change) -> str:
    suspect = "suspect, but confirmed by a second fetch" if change.get("confirmed") else "suspect"
    return f" ({suspect})" if change["suspect"] else ""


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
