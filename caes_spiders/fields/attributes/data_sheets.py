"""A data sheet's tables, in which a parameter's value and its unit have columns of their own."""

from collections.abc import Iterator

from caes_spiders.content.main_text.selection import Content
from caes_spiders.content.writing.tables import data_tables, table_texts
from caes_spiders.fields.attributes.pair_groups import Pair
from caes_spiders.text.wording import Wording, plain_form

HEADERS = Wording("data_sheets", ("name", "value", "least", "most", "unit"))


def data_sheet_pairs(content: Content) -> Iterator[Pair]:
    """Yield each row's parameter with its value or, where it has none, with its limits."""
    for table in data_tables(content.notation, content.kept):
        header, *rows = table_texts(content.notation, table)
        places = {HEADERS.list_opening(plain_form(text)): n for n, text in reversed([*enumerate(header)])}
        if (
            len(header) < 3
            or not places.keys() & {"value", "least", "most"}
            or not places.keys() & {"name", "unit"}
        ):
            continue
        for row in rows:
            cells = {kind: row[place] for kind, place in places.items() if row[place].strip("-–—")}
            least, most, name = cells.get("least"), cells.get("most"), cells.get("name", row[0])
            limits = (
                f"{least} – {most}" if least and most else f"≥ {least}" if least else most and f"≤ {most}"
            )
            if name and (value := cells.get("value") or limits) and value != name:
                yield Pair(name, f"{value} {cells.get('unit', '')}".strip(), "table", table)
