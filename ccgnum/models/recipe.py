"""Rebuild the English model: python -m ccgnum.models.recipe DATA WORK

DATA holds the corpora that the model card lists. Each stage keeps its outcome in WORK, so the same command goes on
after an interruption. The model is WORK/english.ccgnum. It needs the `teacher` extra.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from random import Random

import click
import numpy as np

from ccgnum.files import read_lines, replacing
from ccgnum.formats import auto, conllu
from ccgnum.grammar.usage import Usage
from ccgnum.model import Model
from ccgnum.models import distillation
from ccgnum.models.corpora import RAW, TREEBANKS, raw_sentences
from ccgnum.models.headlines import headlines
from ccgnum.models.questions import questions
from ccgnum.models.teacher import ENCODER, Teacher, train_teacher
from ccgnum.nn.weights import random_arrays
from ccgnum.parse import Parse
from ccgnum.taggers.network import Network
from ccgnum.taggers.vocabulary import Vocabulary
from ccgnum.training.loop import train
from ccgnum.training.settings import Settings
from ccgnum.training.setup import new_model
from ccgnum.treebank import ud
from ccgnum.treebank.corpus import Tally, convert, read_treebank

TEACHER_EPOCHS = 4
SHARD = 4000  # sentences that are labelled between saves
FEATURES = 72_000  # as many as fit in a 20 MB file
FIRST = Settings(epochs=6, learning_rate=0.005, batch_words=1000, dropout=0.15, max_features=0, states=144, layers=3)
FINAL = replace(FIRST, epochs=8, learning_rate=0.004, batch_words=2000, dropout=0.12, variation=0.15)


def say(message: object) -> None:
    click.echo(message, err=True)


class Recipe:
    """Each property is a stage, which runs when a later one first needs it."""

    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def _derivations(self, name: str, make: Callable[[], Iterable[Parse]]) -> list[Parse]:
        path = self.work / f"{name}.auto"
        if not path.exists():
            say(f"making {path}")
            with replacing(path) as file:
                file.writelines(auto.write(parse).encode() for parse in make())
        return list(read_treebank([path]))

    def _model(
        self, name: str, parses: Callable[[], list[Parse]], settings: Settings, init: Callable[[], Model]
    ) -> Model:
        path = self.work / f"{name}.ccgnum"
        if path.exists():
            return Model.load(path)
        dev = [parse for name in TREEBANKS for parse in self._converted(name, "dev")[:: 4 if name == "craft" else 1]]
        return train(parses(), path, dev, settings, init=init(), report=say, progress_bar=True)

    def _converted(self, name: str, split: str) -> list[Parse]:
        source = self.data / TREEBANKS[name].path.format(split)
        return self._derivations(f"{name}-{split}", partial(read_treebank, [source]))

    def _ud_trees(self) -> Iterator[tuple[int, list[conllu.Row]]]:
        for name in ("ewt", "gum"):
            yield from conllu.read(read_lines(self.data / TREEBANKS[name].path.format("train")), name)

    @cached_property
    def general(self) -> list[Parse]:
        return [parse for name in ("ewt", "gum", "masc") for parse in self._converted(name, "train")]

    @cached_property
    def craft(self) -> list[Parse]:
        return self._converted("craft", "train")

    @cached_property
    def questions(self) -> list[Parse]:
        def make() -> Iterator[Parse]:
            rng = Random(0)
            trees = ((line, each) for line, rows in self._ud_trees() for _ in range(2) for each in questions(rows, rng))
            parses = convert(trees, ud.to_phrase, "questions", Tally())
            return (parse for parse in parses if parse.steps[0].category in ("S[wq]", "S[q]"))

        return self._derivations("questions", make)

    @cached_property
    def raw(self) -> dict[str, list[list[str]]]:
        return {name: raw_sentences(self.data, corpus) for name, corpus in RAW.items()}

    @cached_property
    def teacher(self) -> Teacher:
        """CRAFT is half of the treebanks' words, so an epoch takes a third of it."""
        asked = [parse for parse in self.general if parse.steps[0].category == "S[wq]"]
        thirds = (self.craft[k % 3 :: 3] + self.questions[k % 3 :: 3] for k in range(TEACHER_EPOCHS))
        return train_teacher([self.general + 2 * asked + third for third in thirds], self.work / "teacher.checkpoint")

    @cached_property
    def first(self) -> Model:
        """The small network trained on the treebanks alone, with a vocabulary that also covers the raw text."""
        gold = self.general + self.craft + self.questions

        def untrained() -> Model:
            model, _ = new_model(gold, FIRST, None, say)
            words = Counter(word for parse in gold for word in parse.tokens)
            words.update(word for sentences in self.raw.values() for tokens in sentences for word in tokens)
            vocabulary = Vocabulary().extended(words, FEATURES)
            shapes = Network.shapes(
                FIRST.tagger, FIRST.sizes, len(vocabulary.names), model.grammar.lexical, len(model.pos)
            )
            network = Network(FIRST.tagger, FIRST.sizes, random_arrays(shapes, np.random.default_rng(0)))
            model = replace(model, usage=Usage(), vocabulary=vocabulary, network=network)
            distillation.copy_word_vectors(self.teacher, model)
            return model

        return self._model("first", lambda: gold, FIRST, untrained)

    @cached_property
    def silver(self) -> list[Parse]:
        """Raw text with model-labelled derivations."""

        def label(sentences: list[list[str]]) -> Iterator[Parse]:
            return distillation.label(self.teacher, self.first, sentences)

        return [
            parse
            for name, sentences in self.raw.items()
            for at in range(0, len(sentences), SHARD)
            for parse in self._derivations(f"silver-{name}-{at // SHARD}", partial(label, sentences[at : at + SHARD]))
        ]

    @cached_property
    def headlines(self) -> list[Parse]:
        def make() -> Iterator[Parse]:
            rng = Random(0)
            lemmas = {row.form: row.lemma for _, rows in self._ud_trees() for row in rows if row.xpos in ("VBD", "VBN")}
            return (each for parse in self.general + self.silver for each in headlines(replace(parse), lemmas, rng))

        return self._derivations("headlines", make)

    @cached_property
    def final(self) -> Model:
        def parses() -> list[Parse]:
            return 2 * self.general + self.craft + self.questions + self.silver + 2 * self.headlines

        return self._model("final", parses, FINAL, lambda: self.first)

    def publish(self) -> None:
        about = {
            "name": "english",
            "licence": "CC BY-SA 4.0",
            "treebanks": [corpus.credit for corpus in TREEBANKS.values()],
            "model_labelled_text": [corpus.credit for corpus in RAW.values()],
            "teacher": ENCODER,
            **{key: self.final.about[key] for key in ("sentences", "words", "settings", "dev")},
        }
        replace(self.final, about=about).save(self.work / "english.ccgnum")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    Recipe(data, work).publish()


if __name__ == "__main__":
    main()
