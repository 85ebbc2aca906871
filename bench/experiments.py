"""What the experiments share: the corpus's options, results that are kept, and Markdown."""

import time
from functools import cached_property, reduce
from pathlib import Path

import click
import orjson

from ccgnum.evaluation.gold import read_gold
from ccgnum.saving import replacing

PATH = click.Path(exists=True, path_type=Path)
SECTIONS = {"train": range(2, 22), "dev": [0], "test": [23]}
POS_SECTIONS = {"train": range(19), "dev": range(19, 22), "test": range(22, 25)}


def corpus_options(command):
    options = [
        click.argument("work", type=click.Path(file_okay=False, path_type=Path)),
        click.option("--ccgbank", type=PATH, help="The folder with AUTO and PARG in it. It gives the standard splits."),
        *(click.option(f"--{split}", multiple=True, type=PATH, help="Treebanks.") for split in SECTIONS),
        click.option("--jobs", type=click.IntRange(1)),
    ]
    return reduce(lambda inner, option: option(inner), reversed(options), command)


class Corpus:
    """Each split is read when it is first needed."""

    def __init__(self, ccgbank, train, dev, test, sections=SECTIONS):
        if bool(ccgbank) == bool(train and dev):
            raise click.UsageError("give either --ccgbank, or --train and --dev")
        self.paths = {"train": train, "dev": dev, "test": test}
        for split, numbers in sections.items() if ccgbank else ():
            folder = "PARG" if split != "train" and (ccgbank / "PARG").is_dir() else "AUTO"
            self.paths[split] = [ccgbank / folder / f"{number:02}" for number in numbers]
        self.scored = [split for split in ("dev", "test") if self.paths[split]]

    train = cached_property(lambda self: list(read_gold(self.paths["train"])))
    dev = cached_property(lambda self: list(read_gold(self.paths["dev"])))
    test = cached_property(lambda self: list(read_gold(self.paths["test"])))


def say(message):
    click.echo(message, err=True)


def kept(path, compute):
    """What `compute` gives, as JSON in `path`. It runs only if there is no such file."""
    if not path.exists():
        say(f"making {path}")
        record = orjson.dumps(compute(), option=orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY)
        with replacing(path) as file:
            file.write(record)
    return orjson.loads(path.read_bytes())


def cpu_seconds(function):
    began = time.process_time()
    function()
    return time.process_time() - began


def table(title, heading, rows):
    def cell(value):
        return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)

    lines = [heading, ["---"] * len(heading), *rows]
    return f"## {title}\n\n" + "".join(f"| {' | '.join(map(cell, line))} |\n" for line in lines) + "\n"


def publish(work, tables):
    text = "".join(tables)
    (work / "tables.md").write_text(text, "utf-8")
    click.echo(text)
