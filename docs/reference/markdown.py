"""Writes descriptions from the code as Markdown."""

import ast
import inspect
import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any


def one_line(*texts: object) -> str:
    return " ".join(" ".join(str(text) for text in texts if text).split())


def codes(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [[one_line(cell).replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *cells))


def members(kind: type) -> dict[str, tuple[str, str]]:
    """Return the type and the docstring of each member that a class itself declares."""
    body = ast.parse(inspect.getsource(kind)).body[0].body
    return {
        node.target.id: (
            ast.unparse(node.annotation),
            after.value.value if isinstance(after, ast.Expr) else "",
        )
        for node, after in pairwise([*body, None])
        if isinstance(node, ast.AnnAssign)
    }


def notes(kind: type) -> dict[str, str]:
    """Return the docstring of each member, also of the inherited ones."""
    own = (base for base in reversed(kind.__mro__) if base.__module__.startswith("caes_spiders"))
    return {name: note for base in own for name, (_, note) in members(base).items()}


def own_docstring(kind: type) -> str:
    return one_line(ast.get_docstring(ast.parse(inspect.getsource(kind)).body[0]))


def call(function: Any) -> str:
    """Return how a function is called, without its types."""
    signature = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    return f"{function.__name__}{inspect.Signature(bare)}"


def anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
