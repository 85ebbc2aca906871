"""`ccgnum convert`."""

from collections import Counter
from pathlib import Path

import click

from ccgnum.formats.writers import render

from . import shared
from .output import styled, writing
from .paths import check_inputs


@click.command()
@click.argument("files", nargs=-1, required=True, type=shared.FILE)
@shared.format_option
@shared.lexicon_option
@shared.treebank_format_option
@shared.encoding_option
@shared.output_option
def convert(
    files: tuple[Path, ...],
    format: str | None,
    lexicon: Path | None,
    treebank_format: str | None,
    encoding: str,
    output: Path,
) -> None:
    """Convert Penn-style or UD treebanks to CCG, or one CCG format to another.

    Trees that get no derivation are left out, and counted by cause on standard error.

    \b
    ccgnum convert en_ewt-ud-train.conllu --format auto -o ewt.auto
    ccgnum convert parses.json --format html -o parses.html
    """
    from ccgnum.batching import batches
    from ccgnum.treebank.conversion import Tally
    from ccgnum.treebank.corpus import read_treebank

    tally = Tally()
    check_inputs(files, output)
    parses = read_treebank(files, treebank_format, encoding, tally)
    format, style = styled(format, lexicon, output)
    with writing(format, output) as write:
        for batch in batches(parses):
            write(render(batch, format, **style), Counter(str(parse.status) for parse in batch))
    shared.report(tally)
