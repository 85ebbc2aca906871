"""The options that choose a search. They arrive as keywords, which `ccgnum.load` takes."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from ccgnum.options import BEAMS, DECODERS, DEFAULT_ITERATIONS, LIMITS, TAG_SEARCHES, Options

from .shared import Command


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


tagging = _together(
    click.option(
        "--tag-search",
        type=click.Choice(TAG_SEARCHES),
        help="For a model with a tag language model.  [default: mixture for ss-train-5, or else beam]",
    ),
    click.option(
        "--tag-beam", type=click.IntRange(1, LIMITS["tag_beam"]), default=Options.tag_beam, help="That beam's width."
    ),
)
decoding = _together(
    click.option(
        "-d",
        "--decoder",
        type=click.Choice(DECODERS),
        default=Options.decoder,
        help="viterbi, astar: the network's best parse; ast, reverse: the log-linear parser's, under that beam; "
        "bp, dd: the tagger's and that parser's together.",
    ),
    click.option("--beam", type=click.Choice(BEAMS), default=Options.beam, help="The search under bp and dd."),
    click.option(
        "--first-beta",
        type=click.FloatRange(0, 1, min_open=True),
        default=Options.first_beta,
        help="AST starts with the supertags that are at least this many times as likely as a word's best.",
    ),
    click.option(
        "--iterations",
        type=click.IntRange(1, LIMITS["iterations"]),
        help="The limit of bp and dd.  [default: {bp} for bp, {dd} for dd]".format(**DEFAULT_ITERATIONS),
    ),
    click.option(
        "--parser-weight",
        type=click.FloatRange(0, LIMITS["parser_weight"], min_open=True),
        help="The parser's weight in them, against the tagger's.  [default: set by the model]",
    ),
    click.option(
        "--margin",
        type=click.FloatRange(0, LIMITS["margin"], min_open=True),
        default=Options.margin,
        help="A forest keeps the parses whose score is within this of the best.",
    ),
    tagging,
)
