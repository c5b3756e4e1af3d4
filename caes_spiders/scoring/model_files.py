"""Model files: plain arrays in `.npz`, with the format and the feature names that they were fitted for."""

import io
import logging
import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.schema.errors import CaesError

logger = logging.getLogger(__name__)

FORMAT = 1

Arrays: TypeAlias = Mapping[str, NDArray[Any]]


class ModelError(CaesError):
    """A model file is damaged, or was fitted for another version."""


class OtherFeaturesError(ModelError):
    """A sound model file was fitted for other features."""


class Model(dict[str, NDArray[Any]]):
    """A model's arrays by name. Hashable by identity, so that what is derived from it can be cached."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__


def load_model(name: str, features: tuple[str, ...], folder: Path | None = None) -> Model:
    """Return the model of this name from the folder or, where the folder has none, the shipped one."""
    if folder is not None and has_model(name, folder):
        path = folder / f"{name}.npz"
        return read_model(name, features, path, path.stat().st_mtime_ns)
    return read_model(name, features, None, 0)


def has_model(name: str, folder: Path) -> bool:
    # Every page asks for each model, and `pathlib` would take longer over this than some of them run.
    path = f"{folder}/{name}.npz"
    return os.access(path, os.F_OK) and os.path.isfile(path)  # noqa: PTH113


@lru_cache(maxsize=32)
def read_model(name: str, features: tuple[str, ...], path: Path | None, modified: int) -> Model:
    """`modified` is only part of the cache key: a file that was replaced is read again."""
    from importlib.resources import files

    shipped = files("caes_spiders.models").joinpath(f"{name}.npz")
    source, remedy = (path, "Delete it or train it again.") if path else (shipped, "Reinstall CaES.")
    try:
        return parse_model(source.read_bytes, name, features, str(source), remedy)
    except OtherFeaturesError as error:
        # Features change between releases, and a user's own fit must not then stop every page.
        if path is None or not shipped.is_file():
            raise
        logger.warning("%s Until then the shipped model is used.", error)
        return read_model(name, features, None, 0)


def parse_model(
    read: Callable[[], bytes], name: str, features: tuple[str, ...], source: str, remedy: str
) -> Model:
    from zipfile import BadZipFile

    try:
        with np.load(io.BytesIO(read()), allow_pickle=False) as stored:
            model = Model(stored)
        version, fitted_for = int(model["format"]), tuple(model["features"].tolist())
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
        raise ModelError(f"The model file {source} is damaged. {remedy}") from error
    if version != FORMAT:
        raise ModelError(f"The model file {source} has format {version}; this CaES reads {FORMAT}. {remedy}")
    if fitted_for != features:
        message = f"The model file {source} was fitted for other features than {name} has. {remedy}"
        raise OtherFeaturesError(message)
    return model


def save_model(name: str, features: Sequence[str], folder: Path, arrays: Arrays) -> None:
    write_model(name, folder, packed_model(features, arrays))


def packed_model(features: Sequence[str], arrays: Arrays) -> bytes:
    contents: dict[str, Any] = {"format": FORMAT, "features": list(features), **arrays}
    np.savez_compressed(packed := io.BytesIO(), **contents)
    return packed.getvalue()


def write_model(name: str, folder: Path, packed: bytes) -> None:
    """Write a model in one step, so that a reader sees the old file or the new one."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{name}.{os.getpid()}.npz"
    draft.write_bytes(packed)
    draft.replace(folder / f"{name}.npz")
