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
from .train import train


class _Commands(click.Group):
    """Turns bad input into one line on standard error."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CcgnumError as error:
            raise click.ClickException(_printable(str(error))) from None
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
            ctx.exit(141)
        except OSError as error:
            raise click.ClickException(
                f"{error.filename}: {error.strerror}" if error.filename else str(error)
            ) from None


def _printable(message: str) -> str:
    """A message may quote the input, at any length and with any characters."""
    message = message if len(message) <= 400 else f"{message[:280]} ... {message[-100:]}"
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="ccgnum")
def main() -> None:
    """A CCG supertagger and parser."""


for command in (parse, tag, train, embed, evaluate, convert, inspect):
    main.add_command(command)
