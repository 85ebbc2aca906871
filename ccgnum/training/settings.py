"""The choices that shape a training run."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """The sizes are ignored when fine-tuning, which keeps those of the model that it starts from."""

    epochs: int = 20  # at most; the learning rate falls to zero over them
    patience: int = 6  # epochs without a better dev score before stopping
    seed: int = 0
    learning_rate: float | None = None  # by default 0.004, or 0.001 when fine-tuning
    batch_words: int = 500
    dropout: float = 0.3
    variation: float = 0.1  # the share of sentences that are shown in another case, or without their last stop
    min_tag_count: int | None = None  # by default 1, and one more for each 250,000 words
    max_features: int = 70_000
    embedding: int = 96
    states: int = 128
    layers: int = 2
