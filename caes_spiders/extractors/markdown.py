"""The main content as Markdown."""

from caes_spiders.analysis.view import View
from caes_spiders.analysis.writing.markdown import as_markdown


def write_markdown(view: View) -> str | None:
    return as_markdown(view.content.notation, view.content.kept) or None
