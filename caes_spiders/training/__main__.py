"""Retrain the shipped models from a corpus. Every step is seeded."""

import argparse
from pathlib import Path

from caes_spiders.schema.errors import CaesError
from caes_spiders.training.corpus import Corpus
from caes_spiders.training.shipped import TRAINERS, train_models

parser = argparse.ArgumentParser(prog="python -m caes_spiders.training", description=__doc__)
parser.add_argument("corpus", type=Path)
parser.add_argument("--output", type=Path, default=Path("models"))
parser.add_argument("--only", nargs="+", choices=TRAINERS, default=TRAINERS)
options = parser.parse_args()
try:
    train_models(Corpus(options.corpus), options.output, options.only)
except CaesError as error:
    parser.error(str(error))
