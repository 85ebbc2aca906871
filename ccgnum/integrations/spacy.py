"""The spaCy component `ccgnum`, which sets `token._.supertag`, `span._.ccg` and `doc._.ccg`.

A parse is kept as its JSON record in `doc.user_data`, so that it survives when the Doc is saved or sent to a process.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from typing import Any

import ccgnum
from ccgnum.errors import missing_extra

try:
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token
    from spacy.util import minibatch
except ImportError:
    raise missing_extra("spacy") from None

_KEY = "ccgnum"


def _parses(doc: Doc, start: int = 0, end: int | None = None) -> list["ccgnum.Parse"]:
    """Those of the sentences that lie within these tokens."""
    from ccgnum.formats import json
    from ccgnum.parse import with_runners_up

    end = len(doc) if end is None else end
    records = [lines for first, last, lines in doc.user_data.get(_KEY, ()) if start <= first and last < end]
    return list(with_runners_up(json.read(chain.from_iterable(records), "doc")))


def _parse_of(span: Span) -> "ccgnum.Parse | None":
    found = _parses(span.doc, span.start, span.end)
    return found[0] if len(found) == 1 else None


Token.set_extension("supertag", default=None, force=True)
Span.set_extension("ccg", getter=_parse_of, force=True)
Doc.set_extension("ccg", getter=_parses, force=True)


def _sentences(doc: Doc) -> list[list[Token]]:
    """spaCy's sentences, or ours if it has none. White space is left out."""
    if doc.has_annotation("SENT_START"):
        groups = [list(sentence) for sentence in doc.sents]
    else:
        from ccgnum.text.splitter import split_sentences

        lines = doc.text.split("\n")
        offsets = list(accumulate((len(line) + 1 for line in lines), initial=0))
        places = (sentence.place for sentence in split_sentences(lines))
        starts, groups = {offsets[(line or 1) - 1] + (column or 1) - 1 for _, line, column in places}, [[]]
        for token in doc:
            groups += [[]] * (token.idx in starts)
            groups[-1].append(token)
    return [words for group in groups if (words := [token for token in group if not token.is_space])]


@Language.factory("ccgnum", default_config={"model": "english", "options": {}}, assigns=["token._.supertag"])
class Component:
    def __init__(self, nlp: Language, name: str, model: str, options: dict[str, Any]) -> None:
        self.parser = ccgnum.load(model, **options)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            sentences = [_sentences(doc) for doc in batch]
            words = (["~".join(token.text.split()) for token in tokens] for each in sentences for tokens in each)
            parses = self.parser.parse_many(words, jobs=1)
            for doc, own in zip(batch, sentences, strict=True):
                doc.user_data[_KEY] = []
                for tokens, parse in zip(own, parses, strict=False):
                    doc.user_data[_KEY].append((tokens[0].i, tokens[-1].i, parse.format("json").split("\n")))
                    for token, tag in zip(tokens, parse.supertags, strict=False):
                        token._.supertag = str(tag)
                yield doc
