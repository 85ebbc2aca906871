"""Train every tagger of Vaswani et al. (2016), and write that paper's tables and plots to WORK.

The same command goes on after an interruption. Sizes are the paper's unless given.
"""

from collections import Counter
from functools import cache, partial

import click
from experiments import PATH, POS_SECTIONS, Corpus, corpus_options, cpu_seconds, kept, publish, say, table

import ccgnum
from ccgnum.evaluation import scoring, tagging
from ccgnum.evaluation.bootstrap import estimate
from ccgnum.files import extension, read_lines
from ccgnum.formats import conllu
from ccgnum.inspection import nearest, plot_perplexity
from ccgnum.plots import plot
from ccgnum.text.splitter import split_sentences

POS, REGIMES = "feed-forward-pos", ("g-train", "ss-train-1", "ss-train-5")
PLAIN = ("feed-forward", "forward", "backward", "bi-lstm")
# A tagger and its search, with the paper's dev accuracy and parseable share.
SYSTEMS = {
    ("feed-forward", None): (93.29, 70.3),
    ("forward", None): (83.70, 20.7),
    ("backward", None): (88.82, 40.6),
    ("bi-lstm", None): (94.08, 81.1),
    ("g-train", "greedy"): (None, None),
    ("g-train", "beam"): (93.89, 96.5),
    ("ss-train-1", "greedy"): (None, None),
    ("ss-train-1", "beam"): (94.24, 87.8),
    ("ss-train-5", "mixture"): (94.23, 94.5),
}
CONTRASTS = [
    ("bi-lstm", "feed-forward"),
    ("feed-forward", "backward"),
    ("backward", "forward"),
    ("g-train, beam", "bi-lstm"),
    ("ss-train-1, beam", "bi-lstm"),
    ("ss-train-5, mixture", "bi-lstm"),
    ("ss-train-1, greedy", "g-train, greedy"),
    ("ss-train-1, beam", "g-train, beam"),
    ("ss-train-5, mixture", "g-train, beam"),
]
CATEGORIES = [
    r"(NP\NP)/NP",
    r"((S\NP)\(S\NP))/NP",
    r"S[dcl]\NP",
    r"(S[dcl]\NP)/NP",
    r"((S[dcl]\NP)/NP)/NP",
    r"(NP\NP)/(S[dcl]\NP)",
    r"(NP\NP)/(S[dcl]/NP)",
]
QUERY = r"(S[dcl]\NP)/NP"
MEASURES = {
    "accuracy": lambda counts: (counts["right"], counts["words"]),
    "parseable": lambda counts: (counts["parses"], 1),
    "labelled F1": lambda c: (2 * c["labelled_right"], c["labelled_found"] + c["labelled_wanted"]),
}


def measure(parser, gold, jobs):
    tokens = [parse.tokens for parse in gold]
    tagged = list(parser.tag_many(tokens, tagging.BETAS[-1], jobs))
    parsed = map(scoring.sentence_counts, gold, parser.parse_many(tokens, jobs=jobs))
    counts = [
        Counter({**a, **b}) for a, b in zip(tagging.sentence_counts(parser.model, gold, tagged), parsed, strict=True)
    ]
    by_sentence = {name: [*map(ratio, counts)] for name, ratio in MEASURES.items()}
    return tagging.analyse(parser.model, gold, tagged) | {"sentences": by_sentence}


def pos_rows(parser, corpus):
    """A CoNLL-U file is scored whole, in its own tokens."""
    for split in corpus.scored:
        sets = {split: [(parse.tokens, parse.pos) for parse in getattr(corpus, split)]}
        for path in (path for path in corpus.paths[split] if extension(path) == ".conllu"):
            trees = (rows for _, rows in conllu.read(read_lines(path), str(path)))
            sets[f"XPOS of {path.name}"] = [([row.form for row in rows], [row.xpos for row in rows]) for rows in trees]
        for name, sentences in sets.items():
            tagged = zip(parser.tag_many(tokens for tokens, _ in sentences), sentences, strict=True)
            yield name, estimate([(sum(map(str.__eq__, parse.pos, pos)), len(pos)) for parse, (_, pos) in tagged])


def tables(results, models, minutes):
    dev = results["dev"]

    def interval(split, name, what, baseline=None):
        return estimate(results[split][name]["sentences"][what], baseline and dev[baseline]["sentences"][what])

    heading = ["tagger", "accuracy", "paper", "seen", "novel", "parseable", "paper", "categories used", "CPU minutes"]
    rows = [
        [
            *(name, interval("dev", name, "accuracy"), paper[0], row["seen_pair_accuracy"], row["novel_pair_accuracy"]),
            *(interval("dev", name, "parseable"), paper[1]),
            *(f"{row['categories_used_correctly']} of {row['categories']}", minutes[tagger]),
        ]
        for (name, row), ((tagger, _), paper) in zip(dev.items(), SYSTEMS.items(), strict=True)
    ]
    yield table("Dev set", heading, rows)
    columns = [(split, what) for split in results for what in ("accuracy", "labelled F1")][1:]
    rows = [[name, *(interval(split, name, what) for split, what in columns)] for name in dev]
    yield table("Parsing, and the test set", ["tagger", *map(" ".join, columns)], rows)
    rows = [[f"{a} over {b}", *(interval("dev", a, what, b) for what in MEASURES)] for a, b in CONTRASTS]
    yield table("Differences on the dev set", ["", *MEASURES], rows)
    rows = [
        [f"`{tag}`", counted["gold"], *(row["by_supertag"][tag]["accuracy"] for row in dev.values())]
        for tag in CATEGORIES
        if (counted := dev["bi-lstm"]["by_supertag"].get(tag))
    ]
    yield table("Accuracy by category", ["category", "gold", *dev], rows)
    query = QUERY if QUERY in models["bi-lstm"].grammar.tag_ids else models["bi-lstm"].grammar.tags[0]
    rows = [[name, *(f"`{tag}`" for tag, _ in nearest(models[name], query, 3))] for name in PLAIN]
    yield table(f"Nearest to `{query}`", ["tagger", "1", "2", "3"], rows)
    rows = [
        [name, *("{accuracy} at {ambiguity:.2f}".format(**at) for at in row["by_beta"])] for name, row in dev.items()
    ]
    yield table("Accuracy at so many tags a word, by beta", ["tagger", *map(str, tagging.BETAS)], rows)


@click.command(help=__doc__)
@corpus_options
@click.option("--raw", multiple=True, type=PATH, help="Running text that adds to the treebank's for the word vectors.")
@click.option("--vectors", type=PATH, help="Word vectors to use instead of learning them.")
@click.option("--states", type=int, help="Of each LSTM, and of the combiners.")
@click.option("--units", type=int, help="Of the feed-forward taggers' first layer.")
@click.option("--epochs", type=int)
def main(work, ccgbank, train, dev, test, jobs, raw, vectors, states, units, epochs):
    corpus = Corpus(ccgbank, train, dev, test)
    pos_corpus = Corpus(ccgbank, train, dev, test, POS_SECTIONS) if ccgbank else corpus
    work.mkdir(parents=True, exist_ok=True)
    if not (vectors := vectors or work / "vectors.txt").exists():
        text = [sentence.tokens for path in raw for sentence in split_sentences(read_lines(path))]
        ccgnum.embed(text + [parse.tokens for parse in corpus.train], vectors, jobs=jobs, report=say)
    read_vectors = cache(partial(ccgnum.read_vectors, vectors))

    def fit(tagger):
        sizes = {"units": units} if tagger.startswith("feed-forward") else {"states": states, "hidden": states}
        settings = ccgnum.Settings.paper(tagger, **{k: v for k, v in {**sizes, "epochs": epochs}.items() if v})
        data = pos_corpus if tagger == POS else corpus
        arguments = data.train, work / f"{tagger}.ccgnum", data.dev, settings
        return round(cpu_seconds(partial(ccgnum.train, *arguments, vectors=read_vectors(), jobs=jobs, report=say)) / 60)

    minutes = {tagger: kept(work / f"{tagger}.minutes", partial(fit, tagger)) for tagger in (*PLAIN, POS, *REGIMES)}
    models = {tagger: ccgnum.Model.load(work / f"{tagger}.ccgnum") for tagger in minutes}
    results = {split: {} for split in corpus.scored}
    for split, found in results.items():
        for tagger, search in SYSTEMS:
            parser = ccgnum.Parser(models[tagger], ccgnum.Options(tag_search=search))
            compute = partial(measure, parser, getattr(corpus, split), jobs)
            found[f"{tagger}, {search}" if search else tagger] = kept(work / f"{tagger}-{search}-{split}.json", compute)

    plot_perplexity({tagger: models[tagger] for tagger in REGIMES}, work / "perplexity.svg")
    curves = {
        name: [[at[axis] for at in row["by_beta"]] for axis in ("ambiguity", "accuracy")]
        for name, row in results["dev"].items()
    }
    plot(curves, "supertags a word", "accuracy", work / "ambiguity.svg")
    pos = table("The feed-forward POS tagger", ["set", "accuracy"], pos_rows(ccgnum.Parser(models[POS]), pos_corpus))
    publish(work, [*tables(results, models, minutes), pos])


if __name__ == "__main__":
    main()
