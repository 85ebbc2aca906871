"""Jigg's XML, which ccg2lambda reads. Sentences and tokens count from 0."""

import re
from functools import cache, partial
from xml.etree.ElementTree import Element

from ccgnum.errors import CcgnumError
from ccgnum.formats.markup import DECLARATION, escape, escape_all
from ccgnum.formats.nodes import Node, assemble, exported, peer_name, rooted
from ccgnum.formats.records import analysed, identifier
from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import Step
from ccgnum.parse import Parse, Status
from ccgnum.text.sentence import Place

HEAD, TAIL = DECLARATION + "<root>\n<document>\n<sentences>\n", "</sentences>\n</document>\n</root>\n"


@cache
def _described(node: Step) -> str:
    category, rule, arity, _ = exported(node)
    return f'category="{escape(category.replace("]", "=true]"))}"' + f' rule="{peer_name(rule)}"' * bool(arity)


def _ccg(parse: Parse, sentence: str, first: int) -> tuple[str, int]:
    """Its spans are numbered from `first`. Also returns the next number."""
    steps, word, spans = rooted(parse), len(parse.tokens), []
    stack: list[tuple[str, int]] = []  # a span's id, and its end
    for at in range(len(steps) - 1, -1, -1):
        node, name = steps[at], f"{sentence}_sp{first + at}"
        if not node.arity:
            word, end = word - 1, word
            below = f'terminal="{sentence}_{word}"'
        elif node.arity == 1:
            child, end = stack.pop()
            below = f'child="{child}"'
        else:
            (left, _), (right, end) = stack.pop(), stack.pop()
            below = f'child="{left} {right}"'
        stack.append((name, end))
        root = "" if at else ' root="true"'
        spans.append(f'<span id="{name}" {_described(node)} {below} begin="{word}" end="{end}"{root}/>\n')
    score = "" if parse.score is None else f' score="{parse.score}"'
    opening = f'<ccg id="{sentence}_ccg{parse.rank - 1}" root="{sentence}_sp{first}"{score}>\n'
    return f"{opening}{''.join(reversed(spans))}</ccg>\n", first + len(steps)


def write_all(parse: Parse) -> str:
    """With its runners-up, which share its tokens."""
    sentence = f"s{parse.id - 1 if isinstance(parse.id, int) else '_' + escape(parse.id)}"
    if parse.status is Status.SKIPPED:
        return f'<sentence id="{sentence}" skipped="{escape(parse.reason)}">\n<tokens/>\n</sentence>\n'
    columns = zip(*map(escape_all, (list[str](parse.supertags), parse.pos, parse.tokens, parse.lemmas)), strict=True)
    pieces = [
        f'<token start="{at}" cat="{tag}" id="{sentence}_{at}" pos="{pos}" entity="XX" chunk="XX" '
        f'surf="{word}" base="{lemma}"/>\n'
        for at, (tag, pos, word, lemma) in enumerate(columns)
    ]
    pieces.append("</tokens>\n")
    spans = 0
    for each in (parse, *parse.runners_up):
        tree, spans = _ccg(each, sentence, spans)
        pieces.append(tree)
    return f"<sentence>\n<tokens>\n{''.join(pieces)}</sentence>\n"


def _derivation(tokens: dict[str, dict[str, str]], ccg: Element) -> Parse:
    spans, stack = {span.attrib["id"]: span.attrib for span in ccg}, ccg.attrib["root"].split()[::-1]
    nodes: list[Node] = []
    while stack:
        if len(nodes) > len(spans):
            raise CcgnumError("the spans don't form a tree")
        span = spans[stack.pop()]
        category, children = Category(span["category"].replace("=true]", "]")), span.get("child", "").split()
        token = {} if children else tokens[span["terminal"]]
        word, pos, lemma = token.get("surf", token.get("word", "")), token.get("pos", ""), token.get("base", "")
        nodes.append(Node(category, len(children), span.get("rule", ""), word, pos, lemma))
        stack += reversed(children[:2])
    parse = assemble(nodes)
    parse.score = float(ccg.attrib["score"]) if "score" in ccg.attrib else None
    return parse


def parses(sentence: Element, number: int, place: Place) -> list[Parse]:
    tokens = {token.attrib["id"]: token.attrib for token in sentence.iter("token")}
    name = sentence.get("id") or next(iter(tokens), "").rpartition("_")[0]
    counted = int(name[1:]) + 1 if re.fullmatch(r"s[0-9]{1,17}", name) else number
    found = [analysed(partial(_derivation, tokens), ccg, place) for ccg in sentence.iter("ccg")]
    found = found or [Parse.skipped(" ".join(sentence.get("skipped", "no parse").split()), "", place)]
    for rank, parse in enumerate(found, 1):
        parse.id, parse.rank = identifier(name[2:]) if name.startswith("s_") else counted, rank
    return found
