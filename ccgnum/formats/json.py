"""JSON lines."""

from typing import Any

import orjson

from ccgnum.grammar.derivation import with_endings
from ccgnum.parse import Parse, Status
from ccgnum.text.sentence import Sentence


def _trees(parse: Parse) -> orjson.Fragment:
    """Written by hand, because JSON libraries refuse the depth that a long sentence reaches."""
    pieces = [b"["]
    index = 0
    for (category, rule, arity, _), ended in with_endings(parse.steps):
        if arity:
            pieces.append(b'{"category":%b,"rule":"%b","children":[' % (orjson.dumps(category), rule.encode()))
            continue
        pieces.append(orjson.dumps({"category": category, "word": parse.tokens[index], "index": index}))
        index += 1
        pieces.append(b"]}" * ended)
        if index < len(parse.tokens):
            pieces.append(b",")
    return orjson.Fragment(b"".join(pieces) + b"]")


def write(parse: Parse) -> str:
    spelled = parse if parse.text else Sentence.of(parse.tokens)  # a treebank has tokens, but no text
    record: dict[str, Any] = {"id": parse.id, "rank": parse.rank, **parse.place._asdict()}
    record |= {"text": spelled.text, "status": parse.status}
    if parse.status is Status.SKIPPED:
        record["reason"] = parse.reason
    record["score"] = None if parse.score is None else round(parse.score, 4)
    if parse.probability is not None:
        record["probability"] = float(f"{parse.probability:.4g}")
    if parse.certified is not None:
        record["certified"] = parse.certified
    record |= {"tokens": parse.tokens, "offsets": spelled.offsets, "pos": parse.pos, "supertags": parse.supertags}
    if parse.alternatives:
        record["alternatives"] = [[each._asdict() for each in choices] for choices in parse.alternatives]
    if parse.status is not Status.TAGGED:
        record["dependencies"] = [
            {"head": head, "category": category, "slot": slot, "argument": argument}
            for head, category, slot, argument in parse.dependencies
        ]
        record["trees"] = _trees(parse)
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE).decode()
