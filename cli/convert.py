"""`ccgnum convert`."""

from pathlib import Path

import click

from . import shared


@click.command()
@click.argument("files", nargs=-1, required=True, type=shared.FILE)
@shared.format_option
@shared.treebank_format_option
@shared.encoding_option
@shared.output_option
def convert(
    files: tuple[Path, ...], format: str | None, treebank_format: str | None, encoding: str, output: Path | None
) -> None:
    """Convert Penn-style or UD treebanks to CCG, or one CCG format to another.

    Trees that get no derivation are left out, and counted by cause on standard error.

    \b
    ccgnum convert en_ewt-ud-train.conllu --format auto -o ewt.auto
    """
    from ccgnum.treebank.corpus import Tally, read_treebank

    tally = Tally()
    parses = read_treebank(shared.check_files(files, output), treebank_format, encoding, tally)
    shared.write_records(parses, format, output)
    shared.report_conversion(tally)
