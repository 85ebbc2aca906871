"""`ccgnum eval`."""

from pathlib import Path
from typing import Any

import click
import orjson

import ccgnum

from . import options, shared


@click.command("eval")
@click.argument("gold", nargs=-1, required=True, type=shared.FILE)
@shared.model_option
@click.option("--by-category", is_flag=True, help="Also list each category's scores, as a supertag and as a head.")
@click.option("--by-beta", is_flag=True, help="Also list the tagger's accuracy against its ambiguity.")
@click.option("--oracle", is_flag=True, help="Also score the best parses in the decoder's forests.")
@options.decoding
@shared.json_option
@shared.treebank_format_option
@shared.jobs_option
@shared.encoding_option
def evaluate(
    gold: tuple[Path, ...],
    model: str,
    by_category: bool,
    by_beta: bool,
    oracle: bool,
    as_json: bool,
    treebank_format: str | None,
    jobs: int | None,
    encoding: str,
    **search: Any,
) -> None:
    """Score a model against the GOLD treebanks, in percent.

    \b
    ccgnum eval dev.auto --model my.ccgnum
    ccgnum eval CCGbank/data/PARG/00 --json
    """
    from ccgnum.evaluation.gold import read_gold
    from ccgnum.treebank.conversion import Tally

    shared.announce_compiling()
    tally = Tally()
    report = ccgnum.evaluate(
        ccgnum.load(model, **search), read_gold(gold, treebank_format, encoding, tally), jobs, oracle
    )
    shared.report(tally)
    if as_json:
        click.echo(orjson.dumps(report))
        return
    categories, supertags, betas = (report.pop(f"by_{name}", {}) for name in ("category", "supertag", "beta"))
    for name, value in report.items():
        click.echo(f"{name.replace('_', ' '):26}{value:>10{',' if isinstance(value, int) else '.2f'}}")
    if by_beta:
        click.echo(f"\n{'beta':>8}{'accuracy':>11}{'tags a word':>13}")
        for row in betas:
            click.echo(f"{row['beta']:8}{row['accuracy']:11.2f}{row['ambiguity']:13.2f}")
    if by_category:
        click.echo(f"\n{'gold':>8}{'accuracy':>11}  supertag")
        for category, row in supertags.items():
            click.echo(f"{row['gold']:8,}{row['accuracy']:11.2f}  {category}")
    if by_category and categories:
        click.echo(f"\n{'gold':>8}{'precision':>11}{'recall':>8}{'F1':>8}  category")
        for category, row in categories.items():
            click.echo(f"{row['gold']:8,}{row['precision']:11.2f}{row['recall']:8.2f}{row['f1']:8.2f}  {category}")
