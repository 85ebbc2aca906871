"""The `ccgnum` command. Each subcommand imports the library only when it runs, which keeps `--help` quick."""

import os
import sys
from typing import Any

import click

from ccgnum.errors import CcgnumError

from .convert import convert
from .embed import embed
from .evaluate import evaluate
from .inspect import inspect
from .parse import parse, tag
from .shared import printable
from .signals import stopping_at_once
from .startup import loading_lightly
from .train import train


class _Commands(click.Group):
    """Turns bad input and faults into one line on standard error."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with stopping_at_once(), loading_lightly():
                return super().invoke(ctx)
        except CcgnumError as error:
            raise _failure(str(error)) from None
        except MemoryError:
            raise _failure("there is not enough memory for this") from None
        except OSError as error:
            _drop_unwritable_output()
            if isinstance(error, BrokenPipeError):
                ctx.exit(141)
            raise _failure(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None


def _failure(message: str) -> click.ClickException:
    """A message may quote the input, at any length."""
    return click.ClickException(printable(message if len(message) <= 400 else f"{message[:280]} ... {message[-100:]}"))


def _drop_unwritable_output() -> None:
    """Or Python would try again as it exits, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="ccgnum")
def main() -> None:
    """A CCG supertagger and parser."""


for command in (parse, tag, train, embed, evaluate, convert, inspect):
    main.add_command(command)
