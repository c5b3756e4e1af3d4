"""How a training on the user's corrections went."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Report:
    """For one kind of label: the accuracy on labels that were held out, without and with the others."""

    kind: str
    labels: int
    before: float
    after: float
    adopted: bool
