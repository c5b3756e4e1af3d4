"""The tables of data in a page's main content, as rows of texts."""

from caes_spiders.classify.view import Reading
from caes_spiders.content.writing.tables import data_tables, table_texts
from caes_spiders.schema.result import Table


def find_tables(reading: Reading) -> list[Table]:
    page, notation = reading.page, reading.content.notation
    found = []
    for table in data_tables(notation, reading.content.kept):
        captions = page.within("caption", table, page.outline.ends[table])
        caption = " ".join(notation.text_of(block) for node in captions for block in page.blocks_of(node))
        found.append(Table(caption=caption or None, rows=table_texts(notation, table)))
    return found
