"""JSON lines."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, count
from typing import Any

import orjson

from ccgnum.errors import CcgnumError, InputError
from ccgnum.formats.nodes import Node, assemble, identifier
from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import Step, endings
from ccgnum.parse import Alternative, Parse, Status
from ccgnum.text.sentence import Place, Sentence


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


def _nodes(trees: list[Any], pos: list[str]) -> Iterator[Node]:
    stack, tags = trees[::-1], iter(pos)
    while stack:
        node = stack.pop()
        if children := node.get("children"):
            yield Node(Category(node["category"]), len(children))
            stack += reversed(children)
        else:
            yield Node(Category(node["category"]), 0, "", node["word"], str(next(tags, "")))


def _parse(record: dict[str, Any]) -> Parse:
    if record.get("trees"):
        parse = assemble(_nodes(record["trees"], record.get("pos", [])))
        parse.status = Status.FRAGMENTS if record.get("status") == Status.FRAGMENTS else parse.status
    elif record["status"] == Status.SKIPPED:
        parse = Parse([], [], [], status=Status.SKIPPED, reason=str(record.get("reason", "")))
    else:
        words = zip(
            Sentence.of(record["tokens"]).tokens,
            map(str, record["pos"]),
            map(Category, record["supertags"]),
            strict=True,
        )
        parse = Parse(*map(list, zip(*words, strict=True)))  # type: ignore[arg-type]
    parse.id, parse.rank, parse.text = (
        identifier(str(record.get("id", 1))),
        int(record.get("rank", 1)),
        record.get("text", ""),
    )
    parse.score, parse.probability = (
        None if record.get(key) is None else float(record[key]) for key in ("score", "probability")
    )
    parse.certified, parse.place = record.get("certified"), Place(*map(record.get, Place._fields))
    parse.alternatives = [
        [Alternative(Category(each["category"]), float(each["probability"])) for each in word]
        for word in record.get("alternatives", ())
    ]
    parse.offsets  # noqa: B018  (it fails unless the tokens are in the text)
    return parse


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    """A record keeps its own `file`, `line` and `column`."""
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _parse(orjson.loads(line))
        except CcgnumError as error:
            raise InputError(source, number, error) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(source, number, "expected a record of `ccgnum parse --format json`, on one line") from None
