"""Tables of data, as grids and as Markdown. A table that only lays out the page is none."""

from collections.abc import Iterator, Mapping, Sequence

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


def data_tables(notation: Notation, blocks: Sequence[int]) -> list[int]:
    """Return the tables of data, with several columns, that hold some of these blocks."""
    page, tables = notation.page, Tables(notation, 0)
    if not page.nodes("table"):
        return []
    rows: dict[int, set[int]] = {}
    for table, cell in filter(None, (tables.cell_of(page.blocks[index].node) for index in blocks)):
        rows.setdefault(table, set()).add(page.outline.parents[cell])
    return [table for table in rows if any(len(list(page.children(row))) > 1 for row in rows[table])]


def table_texts(notation: Notation, table: int) -> list[list[str]]:
    """Return the rows that have text, all of one length. A cell that spans rows or columns is repeated."""
    page = notation.page
    grid = [cells for _, cells in grid_rows(page, page.within("tr", table, page.outline.ends[table]))]
    texts = {
        cell: " ".join(filter(None, map(notation.text_of, page.blocks_of(cell)))) if cell else ""
        for cell in set().union(*grid)
    }
    # One very long row must not pad all the others out to its length.
    width = min(max(map(len, grid)), MAX_COLUMNS)
    rows = ([texts[cell] for cell in cells] + [""] * (width - len(cells)) for cells in grid)
    return [row for row in rows if any(row)] or [[""] * width]


def table_lines(page: Page, texts: Mapping[int, str]) -> list[str]:
    """Return the rows that have some of these cells' texts. A cell that spans rows is repeated in each."""
    written = {page.outline.parents[cell] for cell in texts}
    rows = [
        [
            texts.get(cell, "") if cell != before else ""
            for before, cell in zip([0, *cells], cells, strict=False)
        ]
        for row, cells in grid_rows(page, page.within("tr", min(written), max(written) + 1))
        if row in written
    ]
    if not rows:
        return [" ".join(texts.values())]
    width = max(map(len, rows))
    rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width]
    return [f"| {' | '.join(cells)} |" for cells in rows]


def grid_rows(page: Page, rows: list[int]) -> Iterator[tuple[int, list[int]]]:
    """Yield each row with the cell that covers each of its columns, or 0 where none does."""
    hanging: dict[int, tuple[int, int]] = {}  # by column: a cell from above, and how many more rows it fills
    for row in rows:
        above, cells = hanging, list[int]()
        hanging = {column: (cell, left - 1) for column, (cell, left) in above.items() if left > 1}
        for cell in page.children(row):
            while len(cells) in above:
                cells.append(above[len(cells)][0])
            height = span_of(page, cell, "rowspan", MAX_ROW_SPAN)
            for _ in range(span_of(page, cell, "colspan", MAX_COLUMN_SPAN)):
                if height > 1 and len(cells) < MAX_COLUMNS:
                    hanging[len(cells)] = (cell, height - 1)
                cells.append(cell)
        cells += [above.get(column, (0, 0))[0] for column in range(len(cells), max(above, default=-1) + 1)]
        yield row, cells


def span_of(page: Page, cell: int, name: str, most: int) -> int:
    span = page.attribute(cell, name).strip()[:3]
    return min(int(span) or most * (name == "rowspan") or 1, most) if span.isdecimal() else 1
