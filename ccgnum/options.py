"""The choices that shape a search."""

from dataclasses import dataclass

from ccgnum.errors import CcgnumError

NEURAL_DECODERS, BEAMS, INTEGRATED = ("viterbi", "astar"), ("ast", "reverse"), ("bp", "dd")
DECODERS = NEURAL_DECODERS + BEAMS + INTEGRATED
NEURAL_FEATURES = ("none", "attachments", "all")  # of a log-linear parser
BETAS = (0.075, 0.03, 0.01, 0.005, 0.001)  # the levels of the beams. The last goes with the looser tag dictionary
DEFAULT_ITERATIONS = {"bp": 1, "dd": 200}
TAG_SEARCHES = ("greedy", "beam", "mixture")
LIMITS = {
    "nbest": 1000,
    "iterations": 100_000,
    "tag_beam": 256,
    "parser_weight": 100,
    "margin": 1000,
    "first_beta": 1,
    "alternatives": 1,
}


def check_limit(name: str, value: float | None) -> None:
    whole = name in ("nbest", "iterations", "tag_beam")
    if value is not None and not (0 < value <= LIMITS[name] and (not whole or isinstance(value, int))):
        raise CcgnumError(f"{name} must be a {'whole ' * whole}number above 0 and at most {LIMITS[name]:,}")


@dataclass(frozen=True)
class Options:
    decoder: str = "viterbi"
    nbest: int | None = None  # given a number, even 1, the default decoder also finds each parse's probability
    beam: str = "ast"  # the search under bp and dd
    first_beta: float = BETAS[0]  # where AST starts
    iterations: int | None = None  # the limit of bp and dd
    parser_weight: float | None = None  # the parser's weight against the tagger's, in them
    margin: float = 9.0  # a forest holds the parses that score within this of the best, before the log-linear parser
    alternatives: float | None = None  # a beta: also list the supertags that the tagger finds so likely
    tag_search: str | None = None  # of a tag language model; by default a mixture if it was trained on one, or a beam
    tag_beam: int = 12

    def __post_init__(self) -> None:
        for name, choices in (("decoder", DECODERS), ("beam", BEAMS), ("tag_search", (None, *TAG_SEARCHES))):
            if getattr(self, name) not in choices:
                raise CcgnumError(f"{name} must be one of {', '.join(filter(None, choices))}")
        for name in LIMITS:
            check_limit(name, getattr(self, name))
        if self.decoder == "dd" and (self.nbest or 1) > 1:
            raise CcgnumError("dual decomposition finds one parse; for n-best lists use another decoder, such as bp")
