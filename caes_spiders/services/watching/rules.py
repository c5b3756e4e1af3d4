"""Which changes are worth an alert."""

from decimal import Decimal

from caes_spiders.schema.change import Change
from caes_spiders.schema.watch import Rules


def is_worth_alert(change: Change, rules: Rules) -> bool:
    if not (rules["below"] or rules["drop"] or rules["back_in_stock"]):
        return True
    return (
        (rules["back_in_stock"] and is_back_in_stock(change))
        or (rules["drop"] is not None and percent_fallen(change) >= Decimal(str(rules["drop"])))
        or (rules["below"] is not None and comes_below(change, Decimal(rules["below"])))
    )


def is_back_in_stock(change: Change) -> bool:
    return change["change"] == "stock" and change["new"] == "InStock"


def is_good_news(change: Change) -> bool:
    return change["change"] == "new" or is_back_in_stock(change) or percent_fallen(change) > 0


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
    return " or ".join(parts) or "any change"
