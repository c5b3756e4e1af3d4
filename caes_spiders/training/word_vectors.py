"""English words as vectors, which tell a topic's words that no list or labelled page has.

They are the input layer of a pretrained sentence encoder. Only training needs them.
"""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from caes_spiders.schema.errors import CaesError

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def word_vectors() -> dict[str, NDArray[np.float32]]:
    """Return each whole word's vector, of unit length. The encoder's 90 MB are downloaded once."""
    try:
        from huggingface_hub import hf_hub_download
        from safetensors.numpy import load_file
    except ImportError as error:
        raise CaesError("Fitting the topics needs more packages: pip install '.[train]'.") from error
    vectors = load_file(hf_hub_download(ENCODER, "model.safetensors"))["embeddings.word_embeddings.weight"]
    vectors = vectors - vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())["model"]["vocab"]
    return {word: vectors[row] for word, row in rows.items() if word.isascii() and word.isalpha()}
