"""A trained model, and the one file that holds it."""

from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike, replacing
from ccgnum.grammar.category import Category
from ccgnum.grammar.rules import Rule
from ccgnum.grammar.tables import MAX_SYMBOLS, UNARY, Grammar, Rules
from ccgnum.grammar.usage import Usage
from ccgnum.nn import quantised
from ccgnum.taggers.lstm import Network, Sizes
from ccgnum.taggers.vocabulary import Vocabulary

FORMAT = 1
DEFAULT = "english"
SHIPPED = (DEFAULT,)
_RULE_TYPES = {"left": np.int16, "right": np.int16, "result": np.int16, "cost": np.float32}


@dataclass
class Model:
    """`usage` is what the grammar was compiled from, and `about` says how the model was trained."""

    grammar: Grammar
    usage: Usage
    vocabulary: Vocabulary
    pos: list[str]
    sizes: Sizes
    network: Network
    about: dict[str, Any]

    def save(self, path: PathLike) -> None:
        """Weights are stored in half precision."""
        grammar = self.grammar
        header = {
            "tagger": "lstm",
            "sizes": self.sizes._asdict(),
            "pos": self.pos,
            "features": self.vocabulary.names,
            "symbols": grammar.symbols,
            "lexical": grammar.lexical,
            "rule_names": grammar.rule_names,
            "instances": [[count, *instance] for instance, count in sorted(self.usage.instances.items())],
            "roots": sorted(self.usage.roots.items()),
            "about": self.about,
        }
        tensors = {
            "header": np.frombuffer(orjson.dumps(header), np.uint8),
            **{f"network.{name}": array.astype(np.float16) for name, array in self.network.arrays().items()},
            **{f"rules.{name}": column for name, column in grammar.rules._asdict().items()},
            "rules.kind": grammar.rule_kinds,
            "root_cost": grammar.root_cost,
        }
        with replacing(path) as file:
            file.write(safetensors.numpy.save(tensors, {"ccgnum": str(FORMAT)}))

    @classmethod
    def load(cls, name: PathLike = DEFAULT) -> "Model":
        """A shipped model by its name, or any other by its path."""
        path = Path(str(files("ccgnum.models") / f"{name}.ccgnum") if name in SHIPPED else name)
        if not path.is_file():
            raise CcgnumError(f"{name}: no such model file; the shipped models are: {', '.join(SHIPPED)}")
        try:
            with safe_open(path, "numpy") as file:
                version = int((file.metadata() or {})["ccgnum"])
                if version > FORMAT:
                    raise CcgnumError(f"its format is {version}, and this ccgnum reads up to {FORMAT}; upgrade ccgnum")
                return _assemble({key: file.get_tensor(key) for key in file.keys()})  # noqa: SIM118
        except CcgnumError as error:
            raise CcgnumError(f"{name}: {error}") from None
        except (SafetensorError, KeyError, TypeError, ValueError):
            raise CcgnumError(f"{name}: not a ccgnum model, or a damaged one") from None


def _assemble(tensors: dict[str, Any]) -> Model:
    """Kernels check no bounds, so every shape and index is checked here."""
    header = orjson.loads(tensors["header"].tobytes())
    if header["tagger"] != "lstm":
        raise CcgnumError(f"this ccgnum has no tagger called {header['tagger']}; upgrade ccgnum")
    rules = Rules(**{name: tensors[f"rules.{name}"].astype(kind) for name, kind in _RULE_TYPES.items()})
    grammar = Grammar(
        [Category(name) for name in header["symbols"]],
        int(header["lexical"]),
        rules,
        [Rule(name) for name in header["rule_names"]],
        tensors["rules.kind"].astype(np.uint8),
        tensors["root_cost"].astype(np.float32),
    )
    sizes, symbols = Sizes(**header["sizes"]), len(grammar.symbols)
    shapes = Network.shapes(sizes, len(header["features"]), grammar.lexical, len(header["pos"]))
    arrays = {name: tensors[f"network.{name}"].astype(np.float32) for name in shapes}
    ranges: list[tuple[Any, int, float]]
    ranges = [(rules.left, 0, symbols), (rules.right, UNARY, symbols), (rules.result, 0, symbols)]
    ranges += [(grammar.rule_kinds, 0, len(grammar.rule_names)), (rules.cost, 0, np.inf)]
    sound = (
        0 < grammar.lexical <= symbols <= MAX_SYMBOLS
        and grammar.root_cost.shape == (symbols,)
        and (grammar.root_cost >= 0).all()
        and all(a.shape == (rules.left.size,) and ((low <= a) & (a < high)).all() for a, low, high in ranges)
        and all(array.shape == shapes[name] and np.isfinite(array).all() for name, array in arrays.items())
    )
    if not sound:
        raise ValueError("inconsistent tables")
    usage = Usage(
        Counter({tuple(map(Category, instance)): count for count, *instance in header["instances"]}),
        Counter({Category(root): count for root, count in header["roots"]}),
    )
    network = Network(arrays, quantised.is_supported())
    return Model(grammar, usage, Vocabulary(header["features"]), header["pos"], sizes, network, header["about"])
