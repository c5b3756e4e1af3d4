"""The tables of examples that users bring: a value and whether it is wanted, a row each."""

import csv
import io

from caes_spiders.errors import CaesError

VERDICTS = {
    **dict.fromkeys(("wanted", "yes", "y", "true", "1", "+", "good", "positive"), True),
    **dict.fromkeys(("unwanted", "no", "n", "false", "0", "-", "bad", "negative"), False),
}
SEPARATORS = ",;\t|"
FIRST_HEADINGS = ("value", "values", "example", "examples", "text")
FORM = 'Each row has a value and then "wanted" or "unwanted", as in: AB-1234,wanted'

Row = tuple[int, list[str]]


def read_examples(text: str, source: str) -> tuple[list[str], list[str]]:
    """Return the wanted and the unwanted values. A title and a header may stand above them."""
    try:
        readings = [(rows_of(text, separator), side) for separator in SEPARATORS for side in (1, 0)]
    except csv.Error as error:
        raise CaesError(f"{source} is not a table: {error}. {FORM}") from None
    rows, side = max(
        readings,
        key=lambda reading: sum(verdict_of(cells, reading[1]) is not None for _, cells in reading[0]),
    )
    examples: dict[bool, list[str]] = {True: [], False: []}
    for number, cells in rows:
        verdict = verdict_of(cells, side)
        if verdict is not None and (any(examples.values()) or cells[1 - side].lower() not in FIRST_HEADINGS):
            examples[verdict].append(cells[1 - side])
        elif any(examples.values()) or (verdict is None and cells[-1].lower() in VERDICTS and len(cells) > 2):
            raise CaesError(f"{source}, line {number}: cannot read {', '.join(cells)[:60]!r}. {FORM}")
    if not any(examples.values()):
        raise CaesError(f"{source} has no examples. {FORM}")
    return examples[True], examples[False]


def rows_of(text: str, separator: str) -> list[Row]:
    """Return each row that has anything, as its line number and its filled cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row if cell.strip()]) for row in reader)
    return [(number, cells) for number, cells in rows if cells]


def verdict_of(cells: list[str], side: int) -> bool | None:
    return VERDICTS.get(cells[side].lower()) if len(cells) == 2 else None
