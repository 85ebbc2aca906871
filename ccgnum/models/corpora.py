"""The corpora that train the English model, and how much of each raw one is used."""

import re
from pathlib import Path
from random import Random
from typing import NamedTuple

from ccgnum.files import read_lines
from ccgnum.text.splitter import split_sentences
from ccgnum.text.tokeniser import tokenise

SHORTEST, LONGEST = 3, 50  # of the raw sentences, in tokens


class Corpus(NamedTuple):
    path: str  # within the data folder; for a treebank, with {} for the split
    credit: str
    words: int = 0  # how many to take from a raw corpus


TREEBANKS = {
    "ewt": Corpus("treebanks/ewt-{}.conllu.xz", "UD English Web Treebank (CC BY-SA 4.0)"),
    "gum": Corpus("treebanks/gum-{}.conllu.xz", "GUM, ten open genres (CC BY 4.0; texts also CC BY-SA, public domain)"),
    "masc": Corpus("treebanks/masc-{}.ptb.xz", "MASC (CC BY 3.0)"),
    "craft": Corpus("treebanks/craft-{}.ptb.xz", "CRAFT (CC BY 3.0)"),
}
RAW = {
    "questions": Corpus("raw/questions.tokens.xz", "Query well-formedness questions (CC BY-SA 4.0)", 120_000),
    "masc": Corpus("raw/masc.tokens.xz", "MASC text (CC BY 3.0)", 450_000),
    "wikipedia": Corpus("raw/wikipedia.tokens.xz", "WikiSplit (CC BY-SA 4.0)", 500_000),
    "tatoeba": Corpus("raw/tatoeba.lines.xz", "Tatoeba (CC BY 2.0)", 400_000),
    "speeches": Corpus("raw/speeches.txt.xz", "State of the Union addresses (public domain)", 450_000),
    "fiction": Corpus("raw/fiction.txt.xz", "LitBank's novels (public domain)", 600_000),
}

# Other tools' tokenisers split what ours keeps whole.
_SPLIT_WORD = re.compile(r"(?<=\w) (-) (?=\w)|(?<=\w) (’) (?=(?:s|t|m|d|re|ve|ll)\b)")


def raw_sentences(data: Path, corpus: Corpus) -> list[list[str]]:
    """A random sample of distinct sentences, in our tokens."""
    lines = read_lines(data / corpus.path)
    if ".tokens" in corpus.path:
        lines = (_SPLIT_WORD.sub(r"\1\2", line) for line in lines)
    if ".txt" in corpus.path:
        sentences = split_sentences(line.replace("_", "") for line in lines)  # underscores mark italics
    else:
        sentences = map(tokenise, lines)
    distinct = list(dict.fromkeys(tuple(s.tokens) for s in sentences if SHORTEST <= len(s.tokens) <= LONGEST))
    Random(0).shuffle(distinct)
    sample, words = [], 0
    for tokens in distinct:
        if words >= corpus.words:
            break
        sample.append(list(tokens))
        words += len(tokens)
    return sample
