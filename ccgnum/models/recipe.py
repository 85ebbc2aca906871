"""Rebuild the English model: python -m ccgnum.models.recipe DATA WORK

DATA holds the corpora that the model card lists. Each stage keeps its outcome in WORK, so the same command goes on
after an interruption. The model is WORK/english.ccgnum. It needs the `teacher` extra.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from random import Random

import click

from ccgnum.files import read_lines, replacing
from ccgnum.formats import auto, conllu
from ccgnum.model import Model
from ccgnum.models.corpora import RAW, TREEBANKS, raw_sentences
from ccgnum.models.questions import questions
from ccgnum.models.teacher import ENCODER, Teacher, train_teacher
from ccgnum.parse import Parse, Status
from ccgnum.parser import Parser
from ccgnum.training.loop import train
from ccgnum.training.settings import Settings
from ccgnum.training.setup import new_model
from ccgnum.treebank import ud
from ccgnum.treebank.corpus import Tally, convert, read_treebank

TEACHER_EPOCHS = 4
SHARD = 4000  # sentences that the teacher labels between saves
STUDENT = Settings(epochs=8, batch_words=1600, dropout=0.1, min_tag_count=8, states=144, layers=3)


def say(message: object) -> None:
    click.echo(message, err=True)


def kept(path: Path, make: Callable[[], Iterable[Parse]]) -> list[Parse]:
    """The derivations in a file, which is made first if it isn't there."""
    if not path.exists():
        say(f"making {path}")
        with replacing(path) as file:
            file.writelines(auto.write(parse).encode() for parse in make())
    return list(read_treebank([path]))


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.gold = {name: self.converted(name, "train") for name in TREEBANKS}
        self.questions = kept(work / "questions.auto", self.make_questions)
        self.labeller = cache(self.make_labeller)

    def converted(self, name: str, split: str) -> list[Parse]:
        source = self.data / TREEBANKS[name].path.format(split)
        return kept(self.work / f"{name}-{split}.auto", lambda: read_treebank([source]))

    def make_questions(self) -> Iterator[Parse]:
        rng = Random(0)
        trees = (
            (line, question)
            for name in ("ewt", "gum")
            for line, rows in conllu.read(read_lines(self.data / TREEBANKS[name].path.format("train")), name)
            for _ in range(2)
            for question in questions(rows, rng)
        )
        parses = convert(trees, ud.to_phrase, "questions", Tally())
        return (parse for parse in parses if parse.steps[0].category in ("S[wq]", "S[q]"))

    def general(self) -> list[Parse]:
        return self.gold["ewt"] + self.gold["gum"] + self.gold["masc"]

    def make_labeller(self) -> tuple[Teacher, Parser]:
        """The teacher, and a parser that has the treebanks' grammar. CRAFT is half the words, so it is thinned."""
        general, craft = self.general(), self.gold["craft"]
        asked = [parse for parse in general if parse.steps[0].category == "S[wq]"]
        epochs = [general + 2 * asked + craft[k % 3 :: 3] + self.questions[k % 3 :: 3] for k in range(TEACHER_EPOCHS)]
        teacher = train_teacher(epochs, self.work / "teacher.checkpoint")
        return teacher, Parser(new_model(general + craft + self.questions, Settings(), None, say)[0])

    def label(self, sentences: list[list[str]]) -> Iterator[Parse]:
        teacher, parser = self.labeller()
        return (
            parse for parse in parser.parse_scores(teacher.score(sentences), jobs=1) if parse.status is Status.COMPLETE
        )

    def silver(self) -> list[Parse]:
        """Raw text with model-labelled derivations: the teacher's scores, through our decoder."""
        parses = []
        for name, corpus in RAW.items():
            sentences = raw_sentences(self.data, corpus)
            for at in range(0, len(sentences), SHARD):
                path = self.work / f"silver-{name}-{at // SHARD}.auto"
                parses += kept(path, partial(self.label, sentences[at : at + SHARD]))
        return parses

    def student(self) -> Model:
        dev = [parse for name in TREEBANKS for parse in self.converted(name, "dev")[:: 4 if name == "craft" else 1]]
        about = {
            "name": "english",
            "licence": "CC BY-SA 4.0",
            "treebanks": [corpus.credit for corpus in TREEBANKS.values()],
            "model_labelled_text": [corpus.credit for corpus in RAW.values()],
            "teacher": ENCODER,
        }
        parses = 2 * self.general() + self.gold["craft"] + self.questions + self.silver()
        return train(parses, self.work / "english.ccgnum", dev, STUDENT, about=about, report=say, progress_bar=True)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    Recipe(data, work).student()


if __name__ == "__main__":
    main()
