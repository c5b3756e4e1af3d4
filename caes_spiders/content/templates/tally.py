"""On how many pages each hash was seen, in bounded memory."""

from base64 import b64decode, b64encode
from typing import Self

import numpy as np

from caes_spiders.content.templates.sketch import Hashes
from caes_spiders.page.tokens import distinct

MAX_ENTRIES = 4000


class Tally:
    def __init__(self) -> None:
        self.keys: Hashes = np.zeros(0, dtype=np.uint32)
        self.counts: Hashes = np.zeros(0, dtype=np.uint32)

    def add(self, keys: Hashes) -> None:
        """Count one more page. When full, forget the rarest entries, older ones first."""
        fresh = distinct(keys)
        merged, places = np.unique(np.concatenate((self.keys, fresh)), return_inverse=True)
        counts = np.bincount(places, np.concatenate((self.counts, np.ones(len(fresh)))), len(merged))
        worth = counts.astype(float)
        worth[places[len(self.keys) :]] += 0.5
        kept = (
            np.sort(np.argsort(-worth, kind="stable")[:MAX_ENTRIES])
            if len(merged) > MAX_ENTRIES
            else slice(None)
        )
        self.keys, self.counts = merged[kept], counts[kept].astype(np.uint32)

    def of(self, keys: Hashes) -> Hashes:
        if not len(self.keys):
            return np.zeros(len(keys), dtype=np.uint32)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.asarray(self.counts[places] * (self.keys[places] == keys), dtype=np.uint32)

    def dump(self) -> str:
        return b64encode(np.concatenate((self.keys, self.counts)).astype("<u4").tobytes()).decode()

    @classmethod
    def load(cls, stored: str) -> Self:
        tally = cls()
        tally.keys, tally.counts = np.frombuffer(b64decode(stored), dtype="<u4").reshape(2, -1)
        return tally
