"""Results as a pandas DataFrame, with the rows and columns of a flat feed."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from io import BytesIO
from typing import Any

from caes_spiders.export.columns import Layout
from caes_spiders.export.flat import FlatFeed
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result


class Rows(list[list[Any]]):
    add = list.append


class FrameFeed(FlatFeed):
    def open_sheet(self, columns: Mapping[str, str]) -> Rows:
        self.columns, self.rows = columns, Rows()
        return self.rows


def data_frame(results: Iterable[Result], layout: Layout) -> Any:
    try:
        import pandas
    except ImportError:
        raise CaesError("A DataFrame needs pandas: install CaES with the `pandas` extra.") from None
    feed = FrameFeed(BytesIO(), layout)
    for result in results:
        feed.add(result)
    feed.close()
    numbers = {
        heading: float for name, heading in feed.columns.items() if feed.types[name] in (Decimal, float)
    }
    return pandas.DataFrame(feed.rows, columns=list(feed.columns.values())).astype(numbers)
