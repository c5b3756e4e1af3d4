"""The HTML that stands for a PDF or a text file. It is what is stored, so it says what it was made from."""

from collections.abc import Mapping
from html import escape

FORMAT_ATTRIBUTE, PROBLEM_ATTRIBUTE = "data-caes-format", "data-caes-problem"
FILE_PROBLEMS = ("scanned", "locked", "damaged", "too_large")


def converted_html(kind: str, body: str, title: str = "", meta: Mapping[str, str] | None = None) -> str:
    tags = [
        f'<meta name="{name}" content="{escape(value)}">' for name, value in (meta or {}).items() if value
    ]
    return (
        f'<!doctype html><html {FORMAT_ATTRIBUTE}="{kind}"><head><meta charset="utf-8">'
        f"<title>{escape(title)}</title>{''.join(tags)}</head><body><main>\n{body}\n</main></body></html>"
    )


def failed_html(kind: str, problem: str) -> str:
    return f'<!doctype html><html {FORMAT_ATTRIBUTE}="{kind}" {PROBLEM_ATTRIBUTE}="{problem}"></html>'
