"""JSON lines."""

from functools import cache
from itertools import chain, count
from typing import Any

import orjson

from ccgnum.grammar.derivation import Step, endings
from ccgnum.parse import Parse, Status


@cache
def _template(node: Step) -> bytes:
    opening = b'{"category":' + orjson.dumps(node.category).replace(b"%", b"%%")
    return opening + (f',"rule":"{node.rule}","children":['.encode() if node.arity else b',"word":%b,"index":%d}%b,')


def _trees(parse: Parse) -> orjson.Fragment:
    """Written by hand, because JSON libraries refuse the depth that a long sentence reaches."""
    values = zip(
        map(orjson.dumps, parse.tokens), count(), [b"]}" * each for each in endings(parse.steps)], strict=False
    )
    return orjson.Fragment(b"[%b]" % (b"".join(map(_template, parse.steps)) % tuple(chain.from_iterable(values)))[:-1])


def write(parse: Parse) -> str:
    record: dict[str, Any] = {"id": parse.id, "rank": parse.rank, **parse.place._asdict()}
    record |= {"text": parse.text or " ".join(parse.tokens), "status": parse.status}
    if parse.status is Status.SKIPPED:
        record["reason"] = parse.reason
    record["score"] = None if parse.score is None else round(parse.score, 4)
    if parse.probability is not None:
        record["probability"] = float(f"{parse.probability:.4g}")
    if parse.certified is not None:
        record["certified"] = parse.certified
    record |= {"tokens": parse.tokens, "offsets": parse.offsets, "pos": parse.pos, "supertags": parse.supertags}
    if parse.alternatives:
        record["alternatives"] = [[each._asdict() for each in choices] for choices in parse.alternatives]
    if parse.status is not Status.TAGGED:
        record["dependencies"] = [
            {"head": head, "category": category, "slot": slot, "argument": argument}
            for head, category, slot, argument in parse.dependencies
        ]
        record["trees"] = _trees(parse)
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE).decode()
