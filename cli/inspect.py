"""`ccgnum inspect`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import orjson

import ccgnum

from . import shared
from .paths import check_model


def _outline(facts: dict[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        label = f"{indent}{name.replace('_', ' ')}:"
        if isinstance(value, dict):
            yield from (label, *_outline(value, indent + "  "))
        elif isinstance(value, list) and all(isinstance(each, float) for each in value):
            yield " ".join([label, *(f"{each:.3g}" for each in value)])
        elif isinstance(value, list):
            yield from (label, *(f"{indent}  {each}" for each in value))
        elif value is not None:
            yield f"{label} {value}"


@click.command()
@click.argument("models", nargs=-1, metavar="[MODEL]...")
@click.option("--category", help="List the supertags that the model finds most like this one.")
@click.option("--supertags", is_flag=True, help="List every supertag.")
@click.option("--plot", type=click.Path(path_type=Path), help="Plot dev perplexity by epoch, to .svg, .png or .pdf.")
@shared.json_option
def inspect(models: tuple[str, ...], category: str | None, supertags: bool, plot: Path | None, as_json: bool) -> None:
    """Show what each MODEL holds and was trained on. The default is english.

    \b
    ccgnum inspect
    ccgnum inspect my.ccgnum --category '(S[dcl]\\NP)/NP'
    ccgnum inspect gold.ccgnum sampled.ccgnum --plot perplexity.svg
    """
    from ccgnum.inspection import describe, nearest, plot_perplexity

    loaded = {name: ccgnum.Model.load(name) for name in models or ["english"]}
    if plot:
        for name in loaded:
            check_model(name, plot)
        plot_perplexity(loaded, plot)
        return
    for name, model in loaded.items():
        facts: dict[str, Any] = {}
        if category:
            facts["nearest"] = {str(tag): round(cosine, 3) for tag, cosine in nearest(model, category)}
        if supertags:
            facts["supertags"] = model.grammar.tags
        facts = ({"model": name} if len(loaded) > 1 else {}) | (facts or describe(model))
        click.echo(orjson.dumps(facts) if as_json else "\n".join(map(shared.printable, _outline(facts))))
