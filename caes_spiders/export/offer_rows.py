"""The sheet of offers: each offer once, with a column for each option and each common attribute."""

from collections import Counter
from collections.abc import Iterator, Mapping

from caes_spiders.export.columns import COLUMNS, Layout
from caes_spiders.export.rows import Row, page_values, row_of
from caes_spiders.offers.distinct import DistinctOffers
from caes_spiders.offers.page_offers import own_product
from caes_spiders.schema.result import Result, least_confidence

OFFER_COLUMNS = (*COLUMNS, "variant")
# An attribute gets a column where this share of the products has it. All of them are in `attributes`.
COMMON_SHARE, MAX_ATTRIBUTE_COLUMNS = 0.2, 50


class OfferRows:
    """The rows and their columns are known only once the last page has come."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.offers = layout, DistinctOffers()
        self.products = 0
        self.attributes: Counter[str] = Counter()
        self.options: set[str] = set()
        self.headings: dict[str, str] = {}

    def add(self, result: Result) -> None:
        names = self.layout.columns(OFFER_COLUMNS)
        if product := own_product(result):
            for variant in product["variants"]:
                self.options.update(self.by_column(variant["options"]))
            attributes = self.by_column({one["name"]: one["value"] for one in reversed(result.attributes)})
            self.attributes.update(reversed(attributes.keys()))
            self.products += 1
            details = attributes | row_of(result, page_values(result) | {"kind": "product"}, names)
            details |= self.layout.schemas.of_page(result)
        else:
            details = row_of(result, {"kind": "record"}, names)
        self.offers.add(result, {name: value for name, value in details.items() if value is not None})

    def by_column(self, values: Mapping[str, str]) -> Row:
        """Return values by their columns, each of which is headed as it was first worded."""
        columns = {name: f"attributes.{name.casefold()}" for name in values}
        for name, column in columns.items():
            self.headings.setdefault(column, name)
        return {columns[name]: value for name, value in values.items()}

    def columns(self) -> Mapping[str, str]:
        """Return the heading of each column, by its field."""
        columns = dict(self.layout.columns(OFFER_COLUMNS))
        if self.layout.fields:
            return columns
        least = COMMON_SHARE * self.products
        common = [name for name, count in self.attributes.most_common() if count >= least]
        taken = {heading.casefold() for heading in columns.values()}
        added = [
            name for name in (*sorted(self.options), *common) if self.headings[name].casefold() not in taken
        ]
        return columns | {name: self.headings[name] for name in added[:MAX_ATTRIBUTE_COLUMNS]}

    def __iter__(self) -> Iterator[Row]:
        for offer, details in self.offers.with_details():
            stated = {name: value for name, value in offer.items() if value is not None}
            row: Row = details | stated | self.by_column(options := offer["options"])
            row["confidence"] = least_confidence(offer)
            if options and "attributes" in row:
                row["attributes"] = with_options(row["attributes"], options)
            yield row


def with_options(attributes: list[str], options: Mapping[str, str]) -> list[str]:
    """Return a page's attributes with a variant's own options, in place of those of the variant shown."""
    names = {name.casefold() for name in options}
    shared = [one for one in attributes if one.partition(": ")[0].casefold() not in names]
    return [*shared, *(f"{name}: {value}" for name, value in options.items())]
