"""The choices that shape a training run."""

from dataclasses import dataclass, replace
from typing import Any

from ccgnum.errors import CcgnumError
from ccgnum.options import NEURAL_FEATURES
from ccgnum.taggers.kinds import KINDS, Sizes

FEATURES = ("affixes", "words")
EXACT_LOSSES = ("precision", "recall", "f1")
LOSSES = ("likelihood", "decp", "decr", "decf1", *EXACT_LOSSES, "hamming")
_SMALL = 100_000  # words. A new network on fewer does better with more dropout, for longer
_USUAL = {"epochs": 20, "patience": 6, "dropout": 0.3}
_FOR_SMALL = {"epochs": 30, "patience": 30, "dropout": 0.5}
_TAU, _EXACT_TAU = 0.5, 8.0  # an exact loss is at most 1 a sentence, and the others count errors


@dataclass(frozen=True)
class Settings:
    """Fine-tuning keeps the tagger, the features and the sizes of the model that it starts from."""

    epochs: int | None = None  # at most; the learning rate falls to zero over them
    patience: int | None = None  # epochs without a better dev score before stopping
    seed: int = 0
    learning_rate: float | None = None  # by default 0.004, or 0.001 when fine-tuning
    batch_words: int = 500
    dropout: float | None = None
    variation: float = 0.1  # the share of sentences that are shown in another case, or without their last stop
    min_tag_count: int | None = None  # by default 1, and one more for each 250,000 words
    max_features: int = 70_000
    embedding: int = 96
    states: int = 128
    layers: int = 2
    hidden: int = 256
    units: int = 512
    tagger: str = "bi-lstm"
    features: str = "affixes"  # what an LSTM sees of a word
    joint: bool = True  # whether every head shapes the shared layers, or only the tagger's target
    schedule: float | None = None  # scheduled sampling's k; by default a quarter of the epochs
    log_linear: bool = False  # whether to add a chain tagger and a log-linear parser, which the rest are about
    loss: tuple[str, ...] = ()  # at most one for the parser, and "hamming" for the chain
    tau: float | None = None  # the weight of a loss
    neural_features: str | None = None  # by default "attachments", or "none" for the sparse tagger
    passes: int = 3  # over the data
    regularisation: float = 1.0  # the inverse variance of the weights' Gaussian prior
    parser_features: int | None = None  # the size of the table that they are hashed into; by default 6 a word

    def __post_init__(self) -> None:
        for name, choices in (("tagger", KINDS), ("features", FEATURES), ("neural_features", (None, *NEURAL_FEATURES))):
            if getattr(self, name) not in choices:
                raise CcgnumError(f"{name} must be one of {', '.join(filter(None, choices))}")
        if not set(self.loss) <= set(LOSSES) or len(set(self.loss) - {"hamming"}) > 1:
            raise CcgnumError(f"give hamming, or one of {', '.join(LOSSES[:-1])}, or both, as the losses")

    def for_corpus(self, words: int, fine_tuning: bool) -> "Settings":
        """With the epochs, the patience and the dropout filled in."""
        defaults: dict[str, Any] = _USUAL if fine_tuning or words >= _SMALL else _FOR_SMALL
        return replace(self, **{name: value for name, value in defaults.items() if getattr(self, name) is None})

    def of_log_linear(self) -> dict[str, Any]:
        names = "loss", "tau", "neural_features", "passes", "regularisation", "parser_features"
        return {name: getattr(self, name) for name in names}

    @property
    def hamming(self) -> float:
        """The weight of the chain's loss. It follows `tau` unless that is on the scale of an exact loss."""
        return ((self.parser_loss[0] not in EXACT_LOSSES and self.tau) or _TAU) * ("hamming" in self.loss)

    @property
    def parser_loss(self) -> tuple[str, float]:
        name = next((name for name in self.loss if name != "hamming"), "likelihood")
        return name, self.tau or (_EXACT_TAU if name in EXACT_LOSSES else _TAU)

    @property
    def sizes(self) -> Sizes:
        return Sizes(self.embedding, self.states, self.layers, self.hidden, units=self.units)

    @classmethod
    def paper(cls, tagger: str = "bi-lstm", **changes: Any) -> "Settings":
        """The sizes, the words and the training of Vaswani et al. (2016)."""
        kind = KINDS[cls(tagger=tagger).tagger]
        preset: dict[str, Any] = {
            "features": "words",
            "joint": False,
            "dropout": 0.3,
            "variation": 0.0,
            "min_tag_count": 1,
        }
        if kind.directions:
            preset |= {"epochs": 25, "embedding": 512, "states": 512, "layers": 1, "hidden": 512}
        else:
            preset |= {"epochs": 30, "embedding": 64, "units": 2048, "hidden": 50 if kind.target == "pos" else 128}
        preset |= {"patience": changes.get("epochs", preset["epochs"]), "learning_rate": 0.003, "batch_words": 1000}
        return cls(tagger=tagger, **preset | changes)
