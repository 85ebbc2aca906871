"""`ccgnum inspect`."""

from collections.abc import Iterator
from typing import Any

import click
import orjson

import ccgnum

from . import shared


def _outline(facts: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        label = f"{indent}{name.replace('_', ' ')}:"
        if isinstance(value, dict):
            yield from (label, *_outline(value, indent + "  "))
        elif isinstance(value, list):
            yield from (label, *(f"{indent}  {each}" for each in value))
        elif value is not None:
            yield f"{label} {value}"


@click.command()
@click.argument("model", default="english")
@click.option("--category", help="List the supertags that the model finds most like this one.")
@click.option("--supertags", is_flag=True, help="List every supertag.")
@shared.json_option
def inspect(model: str, category: str | None, supertags: bool, as_json: bool) -> None:
    """Show what MODEL holds and was trained on.

    \b
    ccgnum inspect
    ccgnum inspect my.ccgnum --category '(S[dcl]\\NP)/NP'
    """
    from ccgnum.inspection import describe, nearest

    loaded = ccgnum.Model.load(model)
    facts: dict[str, Any] = {}
    if category:
        facts["nearest"] = {str(tag): round(cosine, 3) for tag, cosine in nearest(loaded, category)}
    if supertags:
        facts["supertags"] = loaded.grammar.tags
    facts = facts or describe(loaded)
    click.echo(orjson.dumps(facts) if as_json else "\n".join(_outline(facts)))
