"""A trained model, and the one file that holds it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from ccgnum import tensors
from ccgnum.chart import log_linear
from ccgnum.chart.log_linear import Balance, LogLinear, Names
from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike
from ccgnum.grammar.category import Category
from ccgnum.grammar.rules import Rule
from ccgnum.grammar.tables import Grammar, Rules
from ccgnum.grammar.usage import Usage
from ccgnum.jit import Floats, Ints
from ccgnum.nn import quantised
from ccgnum.options import NEURAL_FEATURES
from ccgnum.taggers.chain import Chain
from ccgnum.taggers.kinds import KINDS, Sizes
from ccgnum.taggers.network import Network
from ccgnum.taggers.sparse import Sparse
from ccgnum.taggers.vocabulary import Vocabulary
from ccgnum.tensors import DAMAGE, Tensors, as_tensor

FORMAT = 2
DEFAULT = "english"
SHIPPED = (DEFAULT, "english-fast")
_RULE_TYPES = {"left": np.int16, "right": np.int16, "result": np.int16, "cost": np.float32}
_SPARSE_TYPES = {"keys": np.int64, "counts": np.int32, "first": np.int32, "tags": np.int16, "weights": np.float16}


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
        return _assemble, (self._tensors(),)

    def save(self, path: PathLike) -> None:
        tensors.save(path, self._tensors(), {"ccgnum": str(FORMAT)})

    def _tensors(self) -> Tensors:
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
        stored: Tensors = {
            "header": as_tensor(header),
            **{f"network.{name}": _half(array) for name, array in self.network.arrays().items()},
            **{f"rules.{name}": column for name, column in grammar.rules._asdict().items()},
            "rules.kind": grammar.rule_kinds,
            "root_cost": grammar.root_cost,
            "pairs": self.pairs,
        }
        if self.chain:
            stored["chain"] = _half(self.chain.stored)
        if self.parser:
            stored["parser"] = _half(self.parser.stored)
        if self.sparse:
            columns = self.sparse._replace(weights=_half(self.sparse.weights))._asdict()
            stored |= {f"sparse.{name}": column for name, column in columns.items()}
        return stored

    @classmethod
    def load(cls, name: PathLike = DEFAULT) -> "Model":
        """A shipped model by its name, or any other by its path."""
        path = locate(name)
        try:
            if (version := int(tensors.metadata(path)["ccgnum"])) > FORMAT:
                raise CcgnumError(f"its format is {version}, and this ccgnum reads up to {FORMAT}; upgrade ccgnum")
            _require(version > 0)
            return _assemble(tensors.load(path))
        except CcgnumError as error:
            raise CcgnumError(f"{name}: {error}") from None
        except DAMAGE:
            raise CcgnumError(f"{name}: not a ccgnum model, or a damaged one") from None


def locate(name: PathLike) -> Path:
    path = Path(str(files("ccgnum.models") / f"{name}.ccgnum") if name in SHIPPED else name)
    if not path.is_file():
        raise CcgnumError(f"{name}: no such model file; the shipped models are: {', '.join(SHIPPED)}")
    return path


def _half(array: Floats) -> Floats:
    if not (np.abs(array) <= np.finfo(np.float16).max).all():
        raise CcgnumError("a weight is too large to save, or is no number; train again with a lower --learning-rate")
    return array.astype(np.float16)


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the tables are inconsistent")


def _all(values: Any, kind: type) -> Any:
    """A list from the header, whose items must be of this type."""
    _require(type(values) is list and set(map(type, values)) <= {kind})
    return values


def _array(stored: Tensors, name: str, kind: type, shape: tuple[int, ...] | None = None) -> Any:
    """By default it has one dimension, of any size."""
    array = stored[name]
    _require(array.dtype == kind and array.shape == (shape or (array.size,)))
    _require(kind is not np.float16 or (array.view(np.uint16) & 0x7FFF).max(initial=0) < 0x7C00)  # it is finite
    return array


def _assemble(stored: Tensors) -> Model:
    """Kernels check no bounds, so every type, shape and index is checked here."""
    header = orjson.loads(stored["header"].tobytes())
    if "scheme" not in header:  # format 1 had one tagger
        header |= {"tagger": "bi-lstm", "scheme": "affixes"}
    tagger, about, pos = header["tagger"], header["about"], _all(header["pos"], str)
    if tagger not in KINDS:
        raise CcgnumError(f"this ccgnum has no tagger called {tagger}; upgrade ccgnum")
    _require(type(about) is dict and orjson.dumps([[about]]) and pos and " ".join(pos).split() == pos)
    grammar, vocabulary = _grammar(header, stored), Vocabulary(_all(header["features"], str), header["scheme"])
    _require(vocabulary.names and KINDS[tagger].features in ("", vocabulary.scheme))
    sizes = Sizes(**header["sizes"])
    _require(_all([*sizes], int) and (sizes.layers < len(stored) or not KINDS[tagger].directions))
    shapes = Network.shapes(tagger, sizes, len(vocabulary.names), grammar.lexical, len(pos))
    arrays = {name: _array(stored, f"network.{name}", np.float16, shapes[name]).astype(np.float32) for name in shapes}
    network = Network(tagger, sizes, arrays, quantised.is_supported())
    model = Model(grammar, _usage(header), vocabulary, pos, network, about)
    if "pairs" in stored:
        model.pairs = _array(stored, "pairs", np.uint32)
    _add_log_linear(model, header, stored)
    return model


def _grammar(header: dict[str, Any], stored: Tensors) -> Grammar:
    kinds = _array(stored, "rules.kind", np.uint8)
    symbols = [*map(Category, _all(header["symbols"], str))]
    grammar = Grammar(
        symbols,
        _all([header["lexical"]], int)[0],
        Rules(**{name: _array(stored, f"rules.{name}", kind, kinds.shape) for name, kind in _RULE_TYPES.items()}),
        [*map(Rule, header["rule_names"])],
        kinds,
        _array(stored, "root_cost", np.float32, (len(symbols),)),
    )
    _require(grammar.is_sound())
    return grammar


def _usage(header: dict[str, Any]) -> Usage:
    instances = Counter({tuple(map(Category, instance)): count for count, *instance in header["instances"]})
    roots = Counter({Category(root): count for root, count in header["roots"]})
    _require(set(map(len, instances)) <= {2, 3} and min(_all([1, *instances.values(), *roots.values()], int)) > 0)
    return Usage(instances, roots)


def _add_log_linear(model: Model, header: dict[str, Any], stored: Tensors) -> None:
    supertags, is_sparse = model.grammar.lexical, model.network.tagger == "sparse"
    if "chain" in stored or is_sparse:
        model.chain = Chain(_array(stored, "chain", np.float16, (supertags + 1,) * 2))
    if is_sparse:
        columns = {name: _array(stored, f"sparse.{name}", kind) for name, kind in _SPARSE_TYPES.items()}
        model.sparse = Sparse(**columns)._replace(weights=columns["weights"].astype(np.float32))
        _require(model.sparse.is_sound(supertags))
    if "parser" in stored or header.get("parser"):
        weights, neural = _array(stored, "parser", np.float16), header["parser"]["neural_features"]
        model.parser = LogLinear(weights, neural, Balance(**header["parser"]["balance"]))
        _require(log_linear.KINDS < weights.size < 1 << 30 and neural in NEURAL_FEATURES)
        _require(all(0.01 <= each <= 100 for each in model.parser.balance))
