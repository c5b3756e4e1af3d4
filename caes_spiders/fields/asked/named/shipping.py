"""The delivery time that schema.org gives in two parts: handling and transit."""

from caes_spiders.page import Page
from caes_spiders.page.declared import number_at


def declared_delivery_time(page: Page) -> str | None:
    declared = page.declared
    for details in declared.items:
        for time in declared.parts(details, "deliveryTime"):
            parts = [
                part for name in ("handlingTime", "transitTime") for part in declared.parts(time, name)[:1]
            ]
            least = sum(number_at(part, "minValue", "value", "maxValue") or 0 for part in parts)
            most = sum(number_at(part, "maxValue", "value", "minValue") or 0 for part in parts)
            if most:
                return f"{least:g}-{most:g} days" if least < most else f"{most:g} day{'s' * (most != 1)}"
    return None
