"""Run the experiments of Auli and Lopez (2011), and write their tables and plots to WORK.

The same command goes on after an interruption. Give each tagger a folder of its own.
"""

from dataclasses import replace
from functools import cache, cached_property

import click
import numpy as np
from experiments import Corpus, corpus_options, cpu_seconds, kept, publish, say, table

import ccgnum
from ccgnum.batching import batches
from ccgnum.decoders.belief import propagate
from ccgnum.decoders.decoder import Decoder
from ccgnum.decoders.dual import decompose
from ccgnum.evaluation.bootstrap import estimate
from ccgnum.evaluation.scoring import sentence_counts
from ccgnum.options import BEAMS, BETAS, INTEGRATED
from ccgnum.plots import plot
from ccgnum.taggers.network import Network
from ccgnum.tagging import score
from ccgnum.text.sentence import MAX_TOKENS, Sentence
from ccgnum.training.descent import Run
from ccgnum.training.piecewise import Piecewise

POS_TAGGER = ccgnum.Settings(tagger="feed-forward-pos", epochs=6, embedding=32, units=256, hidden=96, dropout=0.2)
TAUS, ITERATIONS, SHORT = (0.25, 0.5, 1.5), (1, 2, 5, 10, 25, 100, 200, 1000), 15
EXACT = {"decp": "precision", "decr": "recall", "decf1": "f1"}
BASELINE, MARGIN, COMBINED = ("likelihood",), ("decf1",), ("decf1", "hamming")
SYSTEMS = {  # the losses, the decoder and its iterations, with the papers' test F1 under each beam
    "baseline": (BASELINE, None, None, 87.73, 87.65),
    "BP, 1 iteration": (BASELINE, "bp", 1, 88.20, 88.78),
    "DD, 25 iterations": (BASELINE, "dd", 25, 88.14, 88.80),
    "DecF1": (MARGIN, None, None, 88.09, 88.58),
    "BP, DecF1 and Hamming": (COMBINED, "bp", 1, 88.47, 89.25),
}


def f1_counts(rows):
    """From each sentence's right, proposed and gold dependencies."""
    return [(2 * right, found + wanted) for right, found, wanted in rows]


def metrics(rows):
    right, found, wanted = np.sum(rows, 0).tolist()
    return 100 * right / max(found, 1), 100 * right / wanted, 200 * right / (found + wanted)


def labelled(truth, parse):
    counts = sentence_counts(truth, parse)
    return [counts[f"labelled_{name}"] for name in ("right", "found", "wanted")]


class Experiments:
    """Models and results are kept in files. Forests are built when one is missing, and shared in memory."""

    def __init__(self, work, corpus, tagger, jobs):
        self.work, self.corpus, self.tagger, self.jobs = work, corpus, tagger, jobs
        self.model, self.forests = cache(self._model), cache(self._forests)
        self.trainer = None

    def gold(self, split):
        return [parse for parse in getattr(self.corpus, split) if parse.steps and len(parse.tokens) <= MAX_TOKENS]

    @cached_property
    def base(self):
        if self.tagger not in ("sparse", "bi-lstm"):
            return replace(ccgnum.Model.load(self.tagger), chain=None, parser=None)
        if not (path := self.work / "network.ccgnum").exists():
            settings = POS_TAGGER if self.tagger == "sparse" else ccgnum.Settings()
            ccgnum.train(self.gold("train"), path, self.gold("dev"), settings, jobs=self.jobs, report=say)
        model = ccgnum.Model.load(path)
        return replace(model, network=Network(self.tagger, model.network.sizes, model.network.arrays()))

    def _model(self, losses, tau=None, longest=MAX_TOKENS):
        """Training forests are large, so those of one tagger are held at a time."""
        loss, tau = ccgnum.Settings(loss=losses, tau=tau).parser_loss
        name, hamming = f"{'-'.join(losses)}-{tau}-{longest}", losses[1:]
        if not (path := self.work / f"{name}.ccgnum").exists():
            if not self.trainer or self.trainer.settings.loss != hamming:
                run = Run(self.work / "-".join(("stage", *hamming)), jobs=self.jobs, report=say)
                self.trainer = Piecewise(
                    self.base, self.gold("train"), self.gold("dev"), ccgnum.Settings(loss=hamming), run
                )
            self.trainer.complete(self.trainer.parser(loss, tau, name, longest)).save(path)
            self.trainer.run.at(name).checkpoint.unlink()
        return ccgnum.Model.load(path)

    def _forests(self, beam):
        """Of the dev set, under the baseline's tagger. A beam is a name, or the beta at which AST starts."""
        model = self.model(BASELINE)
        options = ccgnum.Options(decoder=beam) if beam in BEAMS else ccgnum.Options(decoder="ast", first_beta=beam)
        scores = (score(model, [Sentence.of(parse.tokens) for parse in batch]) for batch in batches(self.gold("dev")))
        return [each for scored in scores for each in Decoder(model, options).forests(model.grammar.tables(), scored)]

    def parses(self, model, forests, decoder="ast", iterations=None, oracle=False):
        """A sentence with no forest gets no dependencies."""
        chooser = Decoder(model, ccgnum.Options(decoder=decoder, iterations=iterations))
        for (evidence, found), truth in zip(forests, self.gold("dev"), strict=True):
            answers = chooser.oracle(found, truth) if oracle or not found else chooser.choose(evidence, found)
            parse = ccgnum.Parse(truth.tokens, [], [])
            parse.derive(model.grammar, answers[0].steps if answers else [], None)
            yield parse

    def metrics(self, *arguments, longest=MAX_TOKENS, **options):
        pairs = zip(self.gold("dev"), self.parses(*arguments, **options), strict=True)
        return metrics([labelled(truth, parse) for truth, parse in pairs if len(truth.tokens) <= longest])

    def by_beam(self):
        rows = []
        for beam in (*BETAS, "reverse"):
            forests = self.forests(beam) if beam in BEAMS else self._forests(beam)
            leaves = sum(int((found.forest.left == 0).sum()) for _, found in forests if found)
            scores = [self.metrics(self.model(BASELINE), forests, oracle=oracle)[2] for oracle in (False, True)]
            rows.append([beam, leaves / sum(len(found.facts) for _, found in forests if found), *scores])
        return rows

    def by_iteration(self):
        model = self.model(BASELINE)
        return {
            f"{decoder}, {beam}": [self.metrics(model, self.forests(beam), decoder, count)[2] for count in ITERATIONS]
            for decoder in INTEGRATED
            for beam in BEAMS
        }

    def convergence(self):
        """The shares of the parsed sentences that are done by each iteration, and where BP agrees with certified DD."""
        model, done, agreement = self.model(BASELINE), {}, {}
        for beam in BEAMS:
            forests = self.forests(beam)
            for name, solve in (("bp", propagate), ("dd", decompose)):
                decoder = Decoder(model, ccgnum.Options(decoder=name))
                ends = [
                    found and solve(decoder.integrated(evidence, found), ITERATIONS[-1])[-2:]
                    for evidence, found in forests
                ]
                counts = np.array([count if finished else np.inf for count, finished in filter(None, ends)])
                done[f"{name}, {beam}"] = [100 * float((counts <= limit).mean()) for limit in ITERATIONS]
            certified, exact = (
                [bool(end and end[1]) for end in ends],
                list(self.parses(model, forests, "dd", ITERATIONS[-1])),
            )
            agreement[beam] = [
                100 * float(np.mean([a.dependencies == b.dependencies for a, b in pairs], where=certified))
                for pairs in (zip(exact, self.parses(model, forests, "bp", count), strict=True) for count in ITERATIONS)
            ]
        return {"done": done, "agreement": agreement}

    def by_loss(self):
        models = {("likelihood", None): self.model(BASELINE)}
        models |= {(loss, tau): self.model((loss,), tau) for loss in EXACT for tau in TAUS}
        return [
            [*key, *(value for beam in BEAMS for value in self.metrics(model, self.forests(beam)))]
            for key, model in models.items()
        ]

    def exact(self):
        losses = ["likelihood", *(loss for pair in EXACT.items() for loss in pair)]
        return [
            [loss, *self.metrics(self.model((loss,), None, SHORT), self.forests("reverse"), longest=SHORT)]
            for loss in losses
        ]

    def system(self, split, losses, **options):
        """Through the public parser, on one core."""

        def run():
            parser, gold, parses = ccgnum.Parser(self.model(losses), ccgnum.Options(**options)), self.gold(split), []
            parser.parse(gold[0].tokens)
            seconds = cpu_seconds(lambda: parses.extend(parser.parse_many((truth.tokens for truth in gold), jobs=1)))
            best = (
                [*map(labelled, gold, parser.oracle(gold, self.jobs))] if (split, losses) == ("dev", BASELINE) else None
            )
            return {
                "rows": [*map(labelled, gold, parses)],
                "speed": round(len(gold) / seconds),
                "oracle": best and metrics(best)[2],
            }

        return kept(self.work / ("-".join(map(str, (split, *losses, *options.values()))) + ".json"), run)


def system_tables(experiments, beta):
    """`beta` is the first beta at which AST does best on the dev set."""
    curves, tuned = {}, {"decoder": "ast", "first_beta": beta}
    for split in experiments.corpus.scored:
        baselines = [
            f1_counts(experiments.system(split, BASELINE, **each)["rows"]) for each in ({"decoder": "ast"}, tuned)
        ]
        rows = []
        cases = [("the default decoder", "", BASELINE, {"decoder": "viterbi"}, None)]
        cases += [
            ("A*", "", BASELINE, {"decoder": "astar"}, None),
            ("tuned AST", f"ast from {beta}", BASELINE, tuned, None),
        ]
        for name, (losses, decoder, iterations, *published) in SYSTEMS.items():
            for beam, figure in zip(BEAMS, published, strict=True):
                options = {"decoder": decoder, "beam": beam, "iterations": iterations} if decoder else {"decoder": beam}
                cases.append((name, beam, losses, options, figure))
        for name, beam, losses, options, figure in cases:
            result = experiments.system(split, losses, **options)
            counts = f1_counts(result["rows"])
            rows.append(
                [
                    name,
                    beam,
                    estimate(counts),
                    *(estimate(counts, each) for each in baselines),
                    result["oracle"],
                    result["speed"],
                    figure,
                ]
            )
            if split == "dev":
                curves.setdefault(name, []).append((result["speed"], metrics(result["rows"])[2]))
        heading = [
            "system",
            "beam",
            "labelled F1",
            "over AST",
            "over tuned AST",
            "oracle",
            "sentences/s",
            "papers' test F1",
        ]
        yield table(f"Systems on the {split} set", heading, rows)
    lines = {name: tuple(zip(*points, strict=True)) for name, points in curves.items()}
    plot(lines, "sentences a second", "labelled F1", experiments.work / "speed.svg", log_x=True)


def by_iteration(work, name, title, lines):
    plot(
        {label: (ITERATIONS, values) for label, values in lines.items()},
        "iterations",
        title,
        work / f"{name}.svg",
        True,
    )
    return table(
        f"{title[0].upper()}{title[1:]}, by iteration",
        ["", *ITERATIONS],
        ([label, *row] for label, row in lines.items()),
    )


@click.command(help=__doc__)
@corpus_options
@click.option("--tagger", default="sparse", help="sparse or bi-lstm, to train one; or a model with the network to use.")
def main(work, ccgbank, train, dev, test, jobs, tagger):
    work.mkdir(parents=True, exist_ok=True)
    experiments = Experiments(work, Corpus(ccgbank, train, dev, test), tagger, jobs)
    names = "by_beam", "by_iteration", "convergence", "by_loss", "exact"
    beams, iterations, convergence, losses, exact = (kept(work / f"{n}.json", getattr(experiments, n)) for n in names)
    experiments.forests.cache_clear()

    lines = {name: (BETAS, [row[at] for row in beams[:-1]]) for at, name in ((2, "model"), (3, "oracle"))}
    plot(lines, "first beta", "labelled F1", work / "beams.svg", log_x=True)
    for at, metric in enumerate(("precision", "recall", "F1"), 5):
        lines = {loss: ((0, *TAUS), [row[at] for row in losses if row[0] in (loss, "likelihood")]) for loss in EXACT}
        plot(lines, "tau", f"labelled {metric}, reverse beam", work / f"tau-{metric}.svg")
    columns = [f"{metric}, {beam}" for beam in BEAMS for metric in ("precision", "recall", "F1")]
    tables = [
        *system_tables(experiments, max(beams[:-1], key=lambda row: row[2])[0]),
        table(
            "By beam",
            ["first beta", "supertags a word", "labelled F1", "oracle"],
            ([str(row[0]), *row[1:]] for row in beams),
        ),
        by_iteration(work, "iterations", "labelled F1", iterations),
        by_iteration(work, "convergence", "share converged or certified", convergence["done"]),
        by_iteration(work, "agreement", "BP's agreement with certified DD", convergence["agreement"]),
        table("Each loss on each metric", ["loss", "tau", *columns], losses),
        table(f"Exact and decomposed losses, up to {SHORT} words", ["loss", "precision", "recall", "F1"], exact),
    ]
    publish(work, tables)


if __name__ == "__main__":
    main()
