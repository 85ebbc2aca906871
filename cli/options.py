"""The options that choose a search. They arrive as keywords, which `ccgnum.load` takes."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import click

from ccgnum.options import MAX_TAG_BEAM, TAG_SEARCHES, Options

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


tagging = _together(
    click.option(
        "--tag-search",
        type=click.Choice(TAG_SEARCHES),
        help="For a model with a tag language model.  [default: mixture for ss-train-5, or else beam]",
    ),
    click.option(
        "--tag-beam", type=click.IntRange(1, MAX_TAG_BEAM), default=Options.tag_beam, help="That beam's width."
    ),
)
