"""The model card's tables: python bench/accuracy.py DATA [--model MODEL]"""

from dataclasses import replace
from pathlib import Path

import click

import ccgnum
from ccgnum.models.corpora import TREEBANKS
from ccgnum.text.features import capitalised, features

COLUMNS = (
    "sentences tagger_accuracy supertag_accuracy pos_accuracy labelled_f1 unlabelled_f1 exact_match coverage".split()
)
SPELLINGS = {"lower case": str.lower, "capitals": str.upper, "Title Case": capitalised}


def show(name, report):
    click.echo(f"| {name} | " + " | ".join(str(report.get(column, "")) for column in COLUMNS) + " |")


def without_stop(parse):
    """A final stop hangs from the root, so the derivation loses its first step and its last."""
    if parse.supertags[-1] != "." or parse.steps[0].rule != "rp":
        return parse
    columns = {name: getattr(parse, name)[:-1] for name in ("tokens", "pos", "supertags")}
    return replace(parse, steps=parse.steps[1:-1], **columns)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--model", default="english")
@click.option("--test", is_flag=True, help="Also score the test splits. Never tune on them.")
def main(data, model, test):
    parser = ccgnum.load(model)
    splits = [
        data / corpus.path.format(split) for split in ["dev", "test"][: 1 + test] for corpus in TREEBANKS.values()
    ]
    paths = [path for path in splits if path.exists()] + sorted((data / "check").iterdir())
    gold = {path.name.split(".")[0]: list(ccgnum.read_treebank([path])) for path in paths}
    show("", {column: column for column in COLUMNS})
    for name, parses in gold.items():
        show(name, ccgnum.evaluate(parser, parses))

    general = gold["ewt-dev"] + gold["gum-dev"]
    show("EWT and GUM dev", ccgnum.evaluate(parser, general))
    show("no final stop", ccgnum.evaluate(parser, map(without_stop, general)))
    for name, spell in SPELLINGS.items():
        show(name, ccgnum.evaluate(parser, (replace(p, tokens=[*map(spell, p.tokens)]) for p in general)))

    known = set(parser.model.vocabulary.names)
    unknown = [
        wanted == found
        for truth, parse in zip(general, parser.parse_many(p.tokens for p in general), strict=True)
        for word, wanted, found in zip(truth.tokens, truth.supertags, parse.supertags, strict=True)
        if features(word)[0] not in known
    ]
    click.echo(f"supertag accuracy on {len(unknown):,} unknown words: {100 * sum(unknown) / len(unknown):.2f}")


if __name__ == "__main__":
    main()
