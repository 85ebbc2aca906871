"""All that a run needs in order to go on as if it had never stopped."""

from dataclasses import dataclass, field
from pathlib import Path

import orjson

from ccgnum import tensors
from ccgnum.errors import CcgnumError
from ccgnum.jit import Floats
from ccgnum.nn.adam import Adam
from ccgnum.nn.weights import Parameters
from ccgnum.tensors import DAMAGE, as_tensor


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
        tensors.save(self.path, {**self._arrays(), "progress": as_tensor(progress)}, {"fingerprint": self.fingerprint})

    def restore(self) -> Progress:
        """It changes nothing unless it succeeds."""
        try:
            if tensors.metadata(self.path)["fingerprint"] != self.fingerprint:
                raise CcgnumError(f"{self.path} is from a run with other data or options; --restart discards it")
            stored = tensors.load(self.path)
            progress = Progress(**orjson.loads(stored["progress"].tobytes()))
            pairs = [(array, stored[name].reshape(array.shape)) for name, array in self._arrays().items()]
        except CcgnumError:
            raise
        except DAMAGE:
            raise CcgnumError(f"{self.path} is damaged; --restart discards it") from None
        for array, saved in pairs:
            array[:] = saved
        for weights in self.parameters.values():
            weights.changed()
        return progress
