"""How many parses other programs accept: python bench/consumers.py TOKENISED_TEXT

It needs lambeq, NLTK, depccg and SWI-Prolog.
"""

import subprocess
import tempfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

import click
from depccg.tools import reader
from lambeq import CCGBankParser
from nltk.sem.logic import Expression, LogicalExpressionException

import ccgnum
from ccgnum.files import read_lines
from ccgnum.formats.writers import as_document, render
from ccgnum.integrations.lambeq import CcgnumParser


def is_formula(parse):
    with suppress(LogicalExpressionException, ccgnum.CcgnumError):
        return bool(Expression.fromstring(parse.logical_form()))
    return False


@click.command(help=__doc__)
@click.argument("text", type=click.Path(exists=True, path_type=Path))
@click.option("--sentences", default=1000)
def main(text, sentences):
    lines = list(islice(read_lines(text), sentences))
    parses = list(ccgnum.load().parse_many(line.split() for line in lines))
    counts = {"complete parses": sum(parse.status == "complete" for parse in parses)}
    counts["NLTK reads the logical form"] = sum(map(is_formula, parses))
    with tempfile.TemporaryDirectory() as folder:

        def written(format):
            (path := Path(folder) / format).write_bytes(as_document(format, render(parses, format)))
            return str(path)

        for format in ("auto", "xml", "jigg-xml"):
            counts[f"depccg reads {format}"] = len(
                list(getattr(reader, f"read_{format.replace('-', '_')}")(written(format)))
            )
        query = "aggregate_all(count, ccg(_, _), N), print(N)"
        counts["SWI-Prolog loads"] = int(
            subprocess.check_output(["swipl", "-g", query, "-t", "halt", "-f", written("prolog")])
        )
    trees = [parse.format("auto").split("\n")[1] for parse in parses]
    for name, parser, inputs in (("our class", CcgnumParser(), lines), ("its AUTO reader", CCGBankParser("."), trees)):
        diagrams = parser.sentences2diagrams(inputs, suppress_exceptions=True)
        counts[f"lambeq makes a diagram through {name}"] = sum(each is not None for each in diagrams)
    for name, count in counts.items():
        click.echo(f"{count:6} of {len(lines)}  {name}")


if __name__ == "__main__":
    main()
