"""Tables of data as Markdown tables. A table that only lays out the page is none."""

from collections.abc import Mapping

from caes_spiders.content.writing.node_search import nearest
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import Inside, Page

# A table with more blocks than this in one cell lays out the page. With a row of headers, it takes more.
CELL_BLOCKS, HEADED_CELL_BLOCKS = 4, 12
MAX_COLUMN_SPAN, MAX_ROW_SPAN = 12, 100
# Cells further right span no rows, or each row could push the next one further out.
MAX_COLUMNS = 50


class Tables:
    """Tells which table of data a node stands in. Only tables below `root` count, and each is judged once."""

    def __init__(self, notation: Notation, root: int) -> None:
        self.notation, self.page, self.root = notation, notation.page, root
        self.holds_data: dict[int, bool] = {}

    def cell_of(self, node: int) -> tuple[int, int] | None:
        """Return the table of data and the cell that hold a node."""
        if not self.page.outline.flags[node] & Inside.TABLE:
            return None
        cell = nearest(self.page, node, "td", "th")
        table = None if cell is None else nearest(self.page, cell, "table")
        if cell is None or table is None or table <= self.root:
            return None
        if table not in self.holds_data:
            self.holds_data[table] = self.is_data(table)
        return (table, cell) if self.holds_data[table] else None

    def is_data(self, table: int) -> bool:
        page, end = self.page, self.page.outline.ends[table]
        if page.within("table", table + 1, end) or len(page.within("tr", table, end)) < 2:
            return False
        listings = {self.notation.listings.get(block) for block in page.blocks_of(table)}
        if any(
            node is not None and (node <= table or "\n" in self.notation.code_of(node)) for node in listings
        ):
            return False
        most = HEADED_CELL_BLOCKS if len(page.within("th", table, end)) > 1 else CELL_BLOCKS
        cells = page.within("td", table, end) + page.within("th", table, end)
        sizes = page.measures.node_high[cells] - page.measures.node_low[cells]
        return page.attribute(table, "role") != "presentation" and bool((sizes <= most).all())


def table_lines(page: Page, texts: Mapping[int, str]) -> list[str]:
    """Return the rows that have some of these cells' texts. A cell that spans rows is repeated in each."""
    parents = page.outline.parents
    written = {parents[cell] for cell in texts}
    rows: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}  # by column: a text from above, and how many more rows it fills
    for row in page.within("tr", min(written), max(written) + 1):
        above, hanging, cells = hanging, {}, list[str]()
        hanging |= {column: (text, left - 1) for column, (text, left) in above.items() if left > 1}
        for cell in page.children(row):
            while len(cells) in above:
                cells.append(above[len(cells)][0])
            height, width = (
                span_of(page, cell, "rowspan", MAX_ROW_SPAN),
                span_of(page, cell, "colspan", MAX_COLUMN_SPAN),
            )
            for text in [texts.get(cell, "")] + [""] * (width - 1):
                if height > 1 and len(cells) < MAX_COLUMNS:
                    hanging[len(cells)] = (text, height - 1)
                cells.append(text)
        cells += [above.get(column, ("", 0))[0] for column in range(len(cells), max(above, default=-1) + 1)]
        if row in written:
            rows.append(cells)
    if not rows:
        return [" ".join(texts.values())]
    width = max(map(len, rows))
    rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width]
    return [f"| {' | '.join(cells)} |" for cells in rows]


def span_of(page: Page, cell: int, name: str, most: int) -> int:
    span = page.attribute(cell, name).strip()[:3]
    return min(int(span) or most * (name == "rowspan") or 1, most) if span.isdecimal() else 1
