"""The taggers of Vaswani et al. (2016), and the network under C&C's, as data."""

from typing import NamedTuple

RIGHTWARD, LEFTWARD = "rightward", "leftward"
_BOTH = (RIGHTWARD, LEFTWARD)


class Kind(NamedTuple):
    """A tagger reads a sentence with LSTMs if it has `directions`, and else through a window."""

    directions: tuple[str, ...] = ()
    reach: int = 0  # words of the window on each side
    shared: int = 0  # how many of a word's features are read throughout the window; the rest, only at its centre
    features: str = ""  # the scheme of word features, where the tagger fixes it
    target: str = "supertags"  # the head that it is trained for
    mixture: int = 0  # how many of the previous word's supertags a tag language model reads; 0 for no such model
    sampled: bool = False  # whether that model is trained on its own predictions


KINDS = {
    "bi-lstm": Kind(_BOTH),
    "forward": Kind((RIGHTWARD,)),
    "backward": Kind((LEFTWARD,)),
    "g-train": Kind(_BOTH, mixture=1),
    "ss-train-1": Kind(_BOTH, mixture=1, sampled=True),
    "ss-train-5": Kind(_BOTH, mixture=5, sampled=True),
    "feed-forward": Kind(reach=3, shared=1, features="supertag-window"),
    "feed-forward-pos": Kind(reach=2, shared=2, features="pos-window", target="pos"),
    "sparse": Kind(reach=2, shared=2, features="pos-window", target="pos"),  # the network gives it POS tags
}


class Sizes(NamedTuple):
    embedding: int = 96  # of a word's features, and of a supertag that a language model reads
    states: int = 128  # of each LSTM
    layers: int = 2
    hidden: int = 256  # the layer under the heads
    attachment: int = 64
    units: int = 512  # of the layer over a window
