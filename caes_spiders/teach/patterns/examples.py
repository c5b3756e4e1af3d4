"""The tables of examples that users bring: a value and whether it is wanted, a row each."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from caes_spiders.schema.errors import CaesError

VERDICTS = {
    **dict.fromkeys(("wanted", "yes", "y", "true", "1", "+", "good", "positive"), True),
    **dict.fromkeys(("unwanted", "no", "n", "false", "0", "-", "bad", "negative"), False),
}
VERDICT_CELL = re.compile(rf"(?im)(?:^|\t) *(?:{'|'.join(map(re.escape, VERDICTS))}) *(?:\t|$)")
SEPARATORS = ",;\t|"
VALUE_HEADINGS = ("value", "values", "example", "examples", "text")
FORM = 'Each row has a value and then "wanted" or "unwanted", as in: AB-1234,wanted'


class Row(NamedTuple):
    line: int
    cells: dict[int, str]
    """Those that are filled, by column."""

    def verdicts(self) -> list[int]:
        return [column for column, cell in self.cells.items() if cell.lower() in VERDICTS]


def read_examples(text: str, source: str) -> tuple[list[str], list[str]]:
    """Return the wanted and the unwanted values. A title and a header may stand above them."""
    try:
        readings = [rows_of(text, separator) for separator in SEPARATORS]
    except csv.Error as error:
        raise CaesError(f"{source} is not a table: {error}. {FORM}") from None
    rows = max(readings, key=lambda rows: sum(len(row.cells) > 1 and bool(row.verdicts()) for row in rows))
    rows = list(dropwhile(lambda row: len(row.cells) == 1 and not row.verdicts(), rows))
    headings = {cell.lower(): column for column, cell in rows[0].cells.items()} if rows else {}
    value_column = next((headings[name] for name in VALUE_HEADINGS if name in headings), None)
    examples: dict[bool, list[str]] = {True: [], False: []}
    rows = rows if value_column is None else rows[1:]
    # Values may look like verdicts too, so the column with the most of them decides, or the later of two.
    counts = Counter(column for row in rows for column in row.verdicts() if column != value_column)
    if not counts:
        raise CaesError(f"{source} has no examples. {FORM}")
    verdict_column = max(counts, key=lambda column: (counts[column], column))
    for row in rows:
        values = [
            cell
            for column, cell in row.cells.items()
            if column != verdict_column and value_column in (None, column)
        ]
        if len(values) != 1 or verdict_column not in row.verdicts():
            raise CaesError(
                f"{source}, line {row.line}: cannot read {', '.join(row.cells.values())[:60]!r}. {FORM}. "
                'A header calls the column of values "value".'
            )
        examples[VERDICTS[row.cells[verdict_column].lower()]] += values
    return examples[True], examples[False]


def rows_of(text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    cells = ({column: cell.strip() for column, cell in enumerate(row) if cell.strip()} for row in reader)
    return [Row(reader.line_num, filled) for filled in cells if filled]
