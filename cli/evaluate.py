"""`ccgnum eval`."""

from pathlib import Path

import click
import orjson

import ccgnum

from . import shared


@click.command("eval")
@click.argument("gold", nargs=-1, required=True, type=shared.FILE)
@shared.model_option
@click.option("--by-category", is_flag=True, help="Also list the dependency scores of each category.")
@shared.json_option
@shared.treebank_format_option
@shared.jobs_option
@shared.encoding_option
def evaluate(
    gold: tuple[Path, ...],
    model: str,
    by_category: bool,
    as_json: bool,
    treebank_format: str | None,
    jobs: int | None,
    encoding: str,
) -> None:
    """Score a model against the GOLD treebanks, in percent.

    \b
    ccgnum eval dev.auto --model my.ccgnum
    ccgnum eval CCGbank/data/PARG/00 --json
    """
    from ccgnum.evaluation.gold import read_gold
    from ccgnum.treebank.corpus import Tally

    shared.announce_compiling()
    tally = Tally()
    report = ccgnum.evaluate(ccgnum.load(model), read_gold(gold, treebank_format, encoding, tally), jobs)
    shared.report_conversion(tally)
    if as_json:
        click.echo(orjson.dumps(report))
        return
    categories = report.pop("by_category", {})
    for name, value in report.items():
        click.echo(f"{name.replace('_', ' '):22}{value:>10{',' if isinstance(value, int) else '.2f'}}")
    if by_category and categories:
        click.echo(f"\n{'gold':>8}{'precision':>11}{'recall':>8}{'F1':>8}  category")
        for category, row in categories.items():
            click.echo(f"{row['gold']:8,}{row['precision']:11.2f}{row['recall']:8.2f}{row['f1']:8.2f}  {category}")
