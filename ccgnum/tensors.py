"""Named arrays in a safetensors file, under a checksum. Models and checkpoints are such files."""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

import numpy as np
import orjson
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ccgnum.files import PathLike
from ccgnum.saving import replacing

Tensors = dict[str, NDArray[Any]]
DAMAGE = (SafetensorError, AttributeError, LookupError, TypeError, ValueError)  # what bad contents can raise


def checksum(tensors: Mapping[str, NDArray[Any]]) -> int:
    total = 0
    for name, array in sorted(tensors.items()):
        total = crc32(array.ravel().data, crc32(f"{name} {array.dtype} {array.shape}".encode(), total))
    return total


def as_tensor(value: object) -> NDArray[np.uint8]:
    """Its JSON."""
    return np.frombuffer(orjson.dumps(value), np.uint8)


def save(path: PathLike, tensors: Tensors, metadata: dict[str, str] | None = None) -> None:
    whole = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    with replacing(path, compress=False) as file:
        file.write(safetensors.numpy.save({**whole, "checksum": np.array([checksum(whole)], np.uint32)}, metadata))


def metadata(path: PathLike) -> Mapping[str, str]:
    with open(path, "rb"), safe_open(path, "numpy") as file:  # safetensors calls a file that it may not read missing
        return file.metadata() or {}


def load(path: PathLike) -> Tensors:
    """A file need not have a checksum."""
    with safe_open(path, "numpy") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if "checksum" in tensors and tensors.pop("checksum").tolist() != [checksum(tensors)]:
        raise ValueError("the checksum differs")
    return tensors
