"""All that a run needs in order to go on as if it had never stopped."""

from dataclasses import dataclass, field
from pathlib import Path

import orjson
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from ccgnum.errors import CcgnumError
from ccgnum.files import replacing
from ccgnum.jit import Floats
from ccgnum.nn.adam import Adam
from ccgnum.nn.weights import Parameters


@dataclass
class Progress:
    epoch: int = 0  # how many are finished
    batch: int = 0  # how many of the current epoch
    steps: int = 0
    loss: float = 0.0  # summed over the current epoch
    best_epoch: int = 0
    best_merit: float = 0.0
    scores: list[dict[str, float]] = field(default_factory=list)  # on the dev data, after each epoch


@dataclass
class Checkpoint:
    """`fingerprint` stands for the run's data and settings. `best` holds the weights of the best epoch."""

    path: Path
    fingerprint: str
    parameters: Parameters
    optimiser: Adam
    best: dict[str, Floats]

    def _arrays(self) -> dict[str, Floats]:
        arrays = {f"best.{name}": array for name, array in self.best.items()}
        for name, weights in self.parameters.items():
            arrays |= {f"weights.{name}": weights.value, f"moments.{name}": self.optimiser.moments[weights]}
        return arrays

    def save(self, progress: Progress) -> None:
        metadata = {"fingerprint": self.fingerprint, "progress": orjson.dumps(progress).decode()}
        with replacing(self.path) as file:
            file.write(safetensors.numpy.save(self._arrays(), metadata))

    def restore(self) -> Progress:
        try:
            with safe_open(self.path, "numpy") as file:
                metadata = file.metadata() or {}
                if metadata.get("fingerprint") != self.fingerprint:
                    raise CcgnumError(f"{self.path} is from a run with other data or options; --restart discards it")
                for name, array in self._arrays().items():
                    array[:] = file.get_tensor(name)
        except SafetensorError:
            raise CcgnumError(f"{self.path} is damaged; --restart discards it") from None
        for weights in self.parameters.values():
            weights.changed()
        return Progress(**orjson.loads(metadata["progress"]))
