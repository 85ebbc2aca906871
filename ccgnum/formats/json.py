"""JSON lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, count
from typing import Any

import orjson

from ccgnum.errors import CcgnumError, Refusal
from ccgnum.formats.nodes import Node, assemble
from ccgnum.formats.records import MAX_DEPTH, attempt, filled_lines, identifier, rank, within_limits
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
    if parse.reason:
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


def _analysis(record: dict[str, Any]) -> Parse:
    if record.get("trees"):
        parse = assemble(_nodes(record["trees"], record.get("pos", [])))
        parse.status = Status.FRAGMENTS if record.get("status") == Status.FRAGMENTS else parse.status
        return parse
    if record["status"] == Status.SKIPPED:
        return Parse.skipped("")
    tokens, pos = (Sentence.of(record[key]).tokens for key in ("tokens", "pos"))
    if not 0 < len(tokens) == len(pos) == len(record["supertags"]):
        raise CcgnumError("each of one or more tokens needs a POS tag and a supertag")
    return Parse(tokens, pos, [*map(Category, record["supertags"])])


def _field(record: dict[str, Any], key: str, *kinds: type) -> Any:
    if (value := record.get(key)) is not None and type(value) not in kinds:
        raise CcgnumError(f'"{key}" has a value of the wrong kind')
    return value


def _parse(line: str) -> Parse:
    try:
        record = orjson.loads(line)
        parse = _analysis(record)
        parse.id, parse.rank = identifier(str(record.get("id", 1))), rank(record.get("rank", 1))
        parse.text, parse.reason = _field(record, "text", str) or "", " ".join(record.get("reason", "").split())
        parse.score, parse.probability = (_field(record, key, int, float) for key in ("score", "probability"))
        parse.certified = _field(record, "certified", bool)
        parse.place = Place(_field(record, "file", str), _field(record, "line", int), _field(record, "column", int))
        choices = record.get("alternatives")
        for word, _ in zip(choices, parse.tokens, strict=True) if choices else ():
            parse.alternatives.append([Alternative(Category(c["category"]), float(c["probability"])) for c in word])
        parse.offsets  # noqa: B018  (it fails unless the tokens are in the text)
    except CcgnumError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        if line.count('"children"') > MAX_DEPTH and re.search("depth|recursion", str(error)):
            raise Refusal(f"more than {MAX_DEPTH} levels in a derivation, which is the limit") from None
        raise CcgnumError("expected a record of `ccgnum parse --format json`, on one line") from None
    return parse


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    """A record keeps its own `id`, `file`, `line` and `column`, if it can be read."""
    for number, (line, place) in enumerate(filled_lines(lines, source), 1):
        yield attempt(lambda line: within_limits(_parse(line)), line, place, partial(_refused, number, place))


def _refused(number: int, place: Place, reason: str) -> Parse:
    return replace(Parse.skipped(reason, "", place), id=number)
