"""A CCG supertagger and parser.

parser = ccgnum.load()
parser.parse("Marcel proved completeness.").format("auto")
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ccgnum.analyses import Analyses as Analyses
    from ccgnum.errors import CcgnumError as CcgnumError
    from ccgnum.evaluation.scoring import evaluate as evaluate
    from ccgnum.files import PathLike
    from ccgnum.formats.vectors import read_vectors as read_vectors
    from ccgnum.grammar.category import Category as Category
    from ccgnum.grammar.dependencies import Dependency as Dependency
    from ccgnum.grammar.derivation import Tree as Tree
    from ccgnum.model import Model as Model
    from ccgnum.options import Options as Options
    from ccgnum.parse import Parse as Parse
    from ccgnum.parser import Parser as Parser
    from ccgnum.scores import Scores as Scores
    from ccgnum.semantics.overrides import read_lexicon as read_lexicon
    from ccgnum.text.sentence import Sentence as Sentence
    from ccgnum.training.loop import train as train
    from ccgnum.training.pretraining import embed as embed
    from ccgnum.training.settings import Settings as Settings
    from ccgnum.treebank.corpus import read_treebank as read_treebank

# Each name is imported on first use, so that `ccgnum --help` doesn't wait for Numba.
_HOMES = {
    "Analyses": "analyses",
    "Category": "grammar.category",
    "CcgnumError": "errors",
    "Dependency": "grammar.dependencies",
    "Model": "model",
    "Options": "options",
    "Parse": "parse",
    "Parser": "parser",
    "Scores": "scores",
    "Sentence": "text.sentence",
    "Settings": "training.settings",
    "Tree": "grammar.derivation",
    "embed": "training.pretraining",
    "evaluate": "evaluation.scoring",
    "read_lexicon": "semantics.overrides",
    "read_treebank": "treebank.corpus",
    "read_vectors": "formats.vectors",
    "train": "training.loop",
}
__all__ = ["load", *_HOMES]


def load(model: PathLike = "english", **options: Any) -> Parser:
    """The parser of a shipped model, by name, or of a model file. The keywords are the fields of `Options`."""
    from ccgnum.model import Model
    from ccgnum.options import Options
    from ccgnum.parser import Parser

    return Parser(Model.load(model), Options(**options))


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ccgnum' has no attribute '{name}'")
    return getattr(import_module(f"ccgnum.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
