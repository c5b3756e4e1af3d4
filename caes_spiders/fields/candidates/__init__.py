"""The one way to find a field.

Sources propose candidates, shared features describe them, and a learned score for each field ranks their
values. "None" is a candidate too, with a score of zero. `training.candidates` fits the scores.
"""

from caes_spiders.fields.candidates.candidate import TAUGHT, Candidate, Features, flags
from caes_spiders.fields.candidates.scorer import Decision, Scorer, load_scorer

__all__ = ["TAUGHT", "Candidate", "Decision", "Features", "Scorer", "flags", "load_scorer"]
