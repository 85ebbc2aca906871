"""A trained model, and the one file that holds it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import safetensors.numpy
from safetensors import SafetensorError, safe_open

from ccgnum.decoders import log_linear
from ccgnum.decoders.log_linear import Balance, LogLinear, Names
from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike, replacing
from ccgnum.grammar.category import Category
from ccgnum.grammar.rules import Rule
from ccgnum.grammar.tables import MAX_SYMBOLS, UNARY, Grammar, Rules
from ccgnum.grammar.usage import Usage
from ccgnum.jit import Ints
from ccgnum.nn import quantised
from ccgnum.options import NEURAL_FEATURES
from ccgnum.taggers.chain import Chain
from ccgnum.taggers.kinds import KINDS, Sizes
from ccgnum.taggers.network import Network
from ccgnum.taggers.sparse import Sparse
from ccgnum.taggers.vocabulary import Vocabulary

FORMAT = 2
DEFAULT = "english"
SHIPPED = (DEFAULT, "english-fast")
_RULE_TYPES = {"left": np.int16, "right": np.int16, "result": np.int16, "cost": np.float32}
_SPARSE_TYPES = {"keys": np.int64, "counts": np.int32, "first": np.int32, "tags": np.int16, "weights": np.float32}


@dataclass
class Model:
    """`usage` is what the grammar was compiled from, and `about` says how the model was trained."""

    grammar: Grammar
    usage: Usage
    vocabulary: Vocabulary
    pos: list[str]
    network: Network
    about: dict[str, Any]
    pairs: Ints = field(default_factory=lambda: np.empty(0, np.uint32))  # of words and supertags seen, if recorded
    chain: Chain | None = None
    sparse: Sparse | None = None  # the chain's emissions, if they are not the network's
    parser: LogLinear | None = None

    @cached_property
    def names(self) -> Names:
        return Names.of(self.grammar)

    def __reduce__(self) -> tuple[Any, ...]:
        return _assemble, (self._tensors(), FORMAT)

    def save(self, path: PathLike) -> None:
        with replacing(path) as file:
            file.write(safetensors.numpy.save(self._tensors(), {"ccgnum": str(FORMAT)}))

    def _tensors(self) -> dict[str, Any]:
        """Weights are stored in half precision."""
        grammar = self.grammar
        header = {
            "tagger": self.network.tagger,
            "sizes": self.network.sizes._asdict(),
            "scheme": self.vocabulary.scheme,
            "pos": self.pos,
            "features": self.vocabulary.names,
            "symbols": grammar.symbols,
            "lexical": grammar.lexical,
            "rule_names": grammar.rule_names,
            "instances": [[count, *instance] for instance, count in sorted(self.usage.instances.items())],
            "roots": sorted(self.usage.roots.items()),
            "about": self.about,
            "parser": self.parser and {"neural_features": self.parser.neural, "balance": self.parser.balance._asdict()},
        }
        tensors = {
            "header": np.frombuffer(orjson.dumps(header), np.uint8),
            **{f"network.{name}": array.astype(np.float16) for name, array in self.network.arrays().items()},
            **{f"rules.{name}": column for name, column in grammar.rules._asdict().items()},
            "rules.kind": grammar.rule_kinds,
            "root_cost": grammar.root_cost,
            "pairs": self.pairs,
        }
        if self.chain:
            tensors["chain"] = self.chain.stored.astype(np.float16)
        if self.parser:
            tensors["parser"] = self.parser.stored.astype(np.float16)
        if self.sparse:
            columns = self.sparse._replace(weights=self.sparse.weights.astype(np.float16))._asdict()
            tensors |= {f"sparse.{name}": column for name, column in columns.items()}
        return tensors

    @classmethod
    def load(cls, name: PathLike = DEFAULT) -> "Model":
        """A shipped model by its name, or any other by its path."""
        path = locate(name)
        try:
            with safe_open(path, "numpy") as file:
                version = int((file.metadata() or {})["ccgnum"])
                if version > FORMAT:
                    raise CcgnumError(f"its format is {version}, and this ccgnum reads up to {FORMAT}; upgrade ccgnum")
                return _assemble({key: file.get_tensor(key) for key in file.keys()}, version)  # noqa: SIM118
        except CcgnumError as error:
            raise CcgnumError(f"{name}: {error}") from None
        except (SafetensorError, KeyError, TypeError, ValueError):
            raise CcgnumError(f"{name}: not a ccgnum model, or a damaged one") from None


def locate(name: PathLike) -> Path:
    path = Path(str(files("ccgnum.models") / f"{name}.ccgnum") if name in SHIPPED else name)
    if not path.is_file():
        raise CcgnumError(f"{name}: no such model file; the shipped models are: {', '.join(SHIPPED)}")
    return path


def _assemble(tensors: dict[str, Any], version: int) -> Model:
    """Kernels check no bounds, so every shape and index is checked here."""
    header = orjson.loads(tensors["header"].tobytes())
    if version == 1:  # it had one tagger, and recorded no pairs
        header |= {"tagger": "bi-lstm", "scheme": "affixes"}
        tensors["pairs"] = np.empty(0, np.uint32)
    tagger = header["tagger"]
    if tagger not in KINDS:
        raise CcgnumError(f"this ccgnum has no tagger called {tagger}; upgrade ccgnum")
    vocabulary = Vocabulary(header["features"], header["scheme"])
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
    shapes = Network.shapes(tagger, sizes, len(header["features"]), grammar.lexical, len(header["pos"]))
    arrays = {name: tensors[f"network.{name}"].astype(np.float32) for name in shapes}
    ranges: list[tuple[Any, int, float]]
    ranges = [(rules.left, 0, symbols), (rules.right, UNARY, symbols), (rules.result, 0, symbols)]
    ranges += [(grammar.rule_kinds, 0, len(grammar.rule_names)), (rules.cost, 0, np.inf)]
    sound = (
        0 < grammar.lexical <= symbols <= MAX_SYMBOLS
        and vocabulary.names
        and KINDS[tagger].features in ("", vocabulary.scheme)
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
    network = Network(tagger, sizes, arrays, quantised.is_supported())
    model = Model(grammar, usage, vocabulary, header["pos"], network, header["about"], tensors["pairs"].ravel())
    _add_log_linear(model, header, tensors)
    return model


def _add_log_linear(model: Model, header: dict[str, Any], tensors: dict[str, Any]) -> None:
    supertags, sound = model.grammar.lexical, True
    if "chain" in tensors or model.network.tagger == "sparse":
        model.chain = Chain(transitions := tensors["chain"])
        sound &= transitions.shape == (supertags + 1,) * 2 and np.isfinite(transitions).all()
    if model.network.tagger == "sparse":
        model.sparse = Sparse(**{name: tensors[f"sparse.{name}"].astype(kind) for name, kind in _SPARSE_TYPES.items()})
        sound &= model.sparse.is_sound(supertags)
    if "parser" in tensors:
        weights, balance = tensors["parser"], Balance(**header["parser"]["balance"])
        model.parser = LogLinear(weights, header["parser"]["neural_features"], balance)
        sound &= weights.ndim == 1 and log_linear.KINDS < weights.size < 1 << 30 and np.isfinite(weights).all()
        sound &= model.parser.neural in NEURAL_FEATURES and all(0.01 <= each <= 100 for each in balance)
    if not sound:
        raise ValueError("inconsistent tables")
