"""Rebuild the English models: python -m ccgnum.models.recipe DATA WORK

DATA holds the corpora that the model card lists. Each stage keeps its outcome in WORK, so the same command goes on
after an interruption. The models are WORK/english.ccgnum and WORK/english-fast.ccgnum. It needs the `teacher` extra,
unless it keeps the network of the shipped `english`.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

import click
import numpy as np

from ccgnum.files import read_lines
from ccgnum.formats import auto, conllu
from ccgnum.grammar.usage import Usage
from ccgnum.model import SHIPPED, Model
from ccgnum.models import distillation
from ccgnum.models.corpora import RAW, TREEBANKS, raw_sentences
from ccgnum.models.headlines import headlines
from ccgnum.models.questions import questions
from ccgnum.nn.weights import random_arrays
from ccgnum.parse import Parse
from ccgnum.parser import Parser
from ccgnum.saving import replacing
from ccgnum.taggers.network import Network
from ccgnum.taggers.vocabulary import Vocabulary
from ccgnum.training.loop import train
from ccgnum.training.settings import Settings
from ccgnum.training.setup import new_model
from ccgnum.treebank import ud
from ccgnum.treebank.conversion import Tally, convert
from ccgnum.treebank.corpus import read_treebank

if TYPE_CHECKING:
    from ccgnum.models.teacher import Teacher

TEACHER_EPOCHS = 4
SHARD = 4000  # sentences that are labelled between saves
FEATURES = 72_000  # as many as fit in a 20 MB file
FIRST = Settings(epochs=6, learning_rate=0.005, batch_words=1000, dropout=0.15, max_features=0, states=144, layers=3)
FINAL = replace(FIRST, epochs=8, learning_rate=0.004, batch_words=2000, dropout=0.12, variation=0.15)
LOG_LINEAR = Settings(epochs=0, loss=("decf1",), parser_features=500_000)  # which also fits
FAST = replace(FINAL, epochs=7, learning_rate=0.008, dropout=0.05, embedding=64, states=64, layers=2, hidden=128)
FAST_ATTACHMENT = 32


def say(message: object) -> None:
    click.echo(message, err=True)


class Recipe:
    """Each property is a stage, which runs when a later one first needs it."""

    def __init__(self, data: Path, work: Path, keep_network: bool, jobs: int | None) -> None:
        self.data, self.work, self.keep_network, self.jobs = data, work, keep_network, jobs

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
        return train(
            parses(), path, dev, settings, init=init(), jobs=self.jobs, report=say, progress_bar=sys.stderr.isatty()
        )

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
    def teacher(self) -> "Teacher":
        """CRAFT is half of the treebanks' words, so an epoch takes a third of it."""
        from ccgnum.models.teacher import train_teacher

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

    def _headlines(self, name: str, silver: list[Parse]) -> list[Parse]:
        def make() -> Iterator[Parse]:
            rng = Random(0)
            lemmas = {row.form: row.lemma for _, rows in self._ud_trees() for row in rows if row.xpos in ("VBD", "VBN")}
            return (each for parse in self.general + silver for each in headlines(replace(parse), lemmas, rng))

        return self._derivations(name, make)

    def _mixture(self, name: str, silver: list[Parse]) -> list[Parse]:
        return 2 * self.general + self.craft + self.questions + silver + 2 * self._headlines(name, silver)

    @cached_property
    def final(self) -> Model:
        if self.keep_network:
            return replace(Model.load(), chain=None, parser=None)
        from ccgnum.models.teacher import ENCODER

        model = self._model("final", lambda: self._mixture("headlines", self.silver), FINAL, lambda: self.first)
        return _credited(model, "english", ENCODER)

    def english(self) -> Model:
        """With the chain and the log-linear parser."""
        return self._model("log-linear", lambda: self.general + self.craft[::2], LOG_LINEAR, lambda: self.final)

    def fast(self) -> Model:
        """A smaller network, for which `english` labels the raw text and gives the first word vectors."""

        def label() -> Iterator[Parse]:
            sentences = (tokens for sentences in self.raw.values() for tokens in sentences)
            return (
                parse
                for parse in Parser(self.final).parse_many(sentences, jobs=self.jobs)
                if parse.status == "complete"
            )

        def untrained() -> Model:
            model, sizes = self.final, FAST.sizes._replace(attachment=FAST_ATTACHMENT)
            shapes = Network.shapes(
                FAST.tagger, sizes, len(model.vocabulary.names), model.grammar.lexical, len(model.pos)
            )
            arrays = random_arrays(shapes, np.random.default_rng(0))
            arrays["embeddings"] = distillation.principal_components(model.network.embeddings.value, sizes.embedding)
            return replace(model, usage=Usage(), network=Network(FAST.tagger, sizes, arrays))

        def parses() -> list[Parse]:
            return self._mixture("fast-headlines", self._derivations("fast-silver", label))

        return _credited(self._model("fast", parses, FAST, untrained), "english-fast", "english")


def _credited(model: Model, name: str, teacher: str) -> Model:
    about = {
        "name": name,
        "licence": "CC BY-SA 4.0",
        "treebanks": [corpus.credit for corpus in TREEBANKS.values()],
        "model_labelled_text": [corpus.credit for corpus in RAW.values()],
        "teacher": teacher,
        **{key: model.about[key] for key in ("sentences", "words", "settings", "dev")},
    }
    return replace(model, about=about)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--keep-network", is_flag=True, help="Start from the network of the shipped `english`.")
@click.option("--only", type=click.Choice(SHIPPED), help="Build just this model.")
@click.option("--jobs", type=click.IntRange(1))
def main(data: Path, work: Path, keep_network: bool, only: str | None, jobs: int | None) -> None:
    work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(data, work, keep_network, jobs)
    for name, build in zip(SHIPPED, (recipe.english, recipe.fast), strict=True):
        if only in (None, name):
            build().save(work / f"{name}.ccgnum")


if __name__ == "__main__":
    main()
