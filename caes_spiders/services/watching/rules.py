"""Which changes are worth an alert."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import cast

from caes_spiders.offers.changes import movements
from caes_spiders.offers.changes.memory import Known, Sighting
from caes_spiders.schema.catalogue import ReportRow, Rival
from caes_spiders.schema.change import Change
from caes_spiders.schema.watch import Rules


def is_worth_alert(change: Change, rules: Rules) -> bool:
    if (
        change["change"] == "text"
        or is_of_page(change)
        or not any(value for name, value in rules.items() if name != "text")
    ):
        return True
    return (
        (rules["back_in_stock"] and is_back_in_stock(change))
        or (rules["sold_out"] and is_sold_out(change))
        or (rules["lowest_ever"] and change["lowest_ever"])
        or (rules["drop"] is not None and percent_fallen(change) >= Decimal(str(rules["drop"])))
        or (rules["below"] is not None and comes_below(change, Decimal(rules["below"])))
    )


def is_of_page(change: Change) -> bool:
    """Tell whether it is a watched page that came or went. An offer has a price or states its stock."""
    return change["change"] != "price" and not (change["price"] or change["availability"])


def is_sold_out(change: Change) -> bool:
    is_gone = change["change"] in ("vanished", "unlisted") and change["availability"] != "OutOfStock"
    return is_gone or (change["change"] == "stock" and change["new"] == "OutOfStock")


def newly_below(
    known: Iterable[Known], rules: Rules, told: Collection[str], worthy: Iterable[Change]
) -> tuple[list[Change], list[str]]:
    """Return the offers under the limit that no alert has named, and the keys of all that then have been."""
    limit, before = Decimal(rules["below"] or 0), set(told)
    under = [
        offer
        for one in known
        for offer in one.sightings
        if 0 < Decimal(offer["price"] or 0) < limit and (one.verdict == "seen" or offer["key"] in before)
    ]
    named = before | {one["key"] for one in worthy}
    news = [
        movements.change("below", offer, None, offer["price"]) for offer in under if offer["key"] not in named
    ]
    return news, [offer["key"] for offer in under]


def as_undercut(own: ReportRow, rival: Rival) -> Change:
    change = movements.change("undercut", cast(Sighting, rival), own["price"], rival["compared_price"])
    return change | {"undercuts": {"sku": own["sku"], "name": own["name"], "currency": own["currency"]}}


def is_back_in_stock(change: Change) -> bool:
    return change["change"] == "stock" and change["new"] == "InStock"


def is_good_news(change: Change) -> bool:
    return change["change"] in ("new", "below") or is_back_in_stock(change) or percent_fallen(change) > 0


def percent_fallen(change: Change) -> Decimal:
    """Return how far a price fell: less than 0 for a rise, and 0 where two prices cannot be compared."""
    if change["change"] != "price" or change["currency"] != (change["old_currency"] or change["currency"]):
        return Decimal(0)
    old, new = Decimal(change["old"] or 0), Decimal(change["new"] or 0)
    return 100 * (old - new) / old if old and new else Decimal(0)


def comes_below(change: Change, limit: Decimal) -> bool:
    """Tell whether a price under the limit is news: it fell, it is new, or it can be bought again."""
    is_priced_anew = change["change"] == "price" and not change["old"]
    return (is_good_news(change) or is_priced_anew) and 0 < Decimal(change["price"] or 0) < limit


def rules_in_words(rules: Rules) -> str:
    parts = [f"below {rules['below']}"] if rules["below"] else []
    parts += [f"a fall of {rules['drop']:g}%"] if rules["drop"] else []
    parts += ["back in stock"] if rules["back_in_stock"] else []
    parts += ["sold out"] if rules["sold_out"] else []
    parts += ["the lowest price yet"] if rules["lowest_ever"] else []
    parts += ["undercut"] if rules["undercut"] else []
    return " or ".join([*(parts or ["any change"]), *(["a change of text"] if rules["text"] else [])])
