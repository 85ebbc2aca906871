r"""Derivations as other tools write them, and back.

They have one tree a sentence, so fragments hang under FRAGMENTS nodes. And C&C, EasyCCG and depccg write a conjunct as
`X\X`, which the other conjunct then applies to, where CCGbank has `X[conj]`.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ccgnum.errors import CcgnumError
from ccgnum.grammar.category import Category, conjoined, functor, skeleton
from ccgnum.grammar.derivation import FRAGMENTS, Step, step
from ccgnum.grammar.rules import COORDINATORS, Rule
from ccgnum.parse import Parse, Status

_RENAMED = {Rule.COORDINATION: Rule.BACKWARD_APPLICATION}


def rooted(parse: Parse) -> list[Step]:
    if parse.status is not Status.FRAGMENTS:
        return parse.steps
    steps = []
    for at, tree in enumerate(parse.trees, 1):
        steps += [Step(FRAGMENTS, Rule.FRAGMENTS, 2 if at < len(parse.trees) else 1), *tree.steps()]
    return steps


@cache
def exported(node: Step) -> Step:
    if not (conjunct := node.category.conjunct):
        return node._replace(rule=_RENAMED.get(node.rule, node.rule))
    rule = Rule.CONJUNCTION if node.rule is Rule.LEFT_TYPE_CHANGING else node.rule
    return node._replace(category=functor(conjunct, "\\", conjunct), rule=rule)


def peer_name(rule: Rule) -> str:
    """depccg has one name for all that happens beside a mark."""
    return {Rule.LEFT_TYPE_CHANGING: "lp", Rule.RIGHT_TYPE_CHANGING: "rp"}.get(rule, rule)


def heading(parse: Parse, separator: str) -> str:
    """depccg's two fields, and the status unless it is complete."""
    fields = [f"ID={parse.id}", f"log probability={parse.score or 0:.8f}"]
    if parse.status is not Status.COMPLETE:
        fields.append(f"status={parse.status}" + f" ({parse.reason})" * bool(parse.reason))
    return separator.join(fields)


class Node(NamedTuple):
    """What a reader finds. A leaf has no children, and a word."""

    category: Category
    children: int = 0
    rule: str = ""
    word: str = ""
    pos: str = ""
    lemma: str = ""


def _right_children(nodes: Sequence[Node]) -> dict[int, int]:
    right, waiting = {}, []
    for at, node in enumerate(nodes):
        if node.children == 2:
            waiting.append(at)
        elif not node.children and waiting:
            right[waiting.pop()] = at + 1
    return right


def _with_conjuncts(nodes: Sequence[Node]) -> list[Category]:
    categories, right = [node.category for node in nodes], _right_children(nodes)
    for at, top in right.items():
        category, chain = categories[top], [top]
        if not (category.slash == "\\" and category.result == category.argument):
            continue
        while chain[-1] in right and nodes[chain[-1]].rule in ("lp", "rp"):  # a conjunct may have taken marks
            chain.append(right[chain[-1]] if nodes[chain[-1]].rule == "lp" else chain[-1] + 1)
        is_conjunct = (
            chain[-1] in right and nodes[chain[-1]].rule == "conj" and categories[chain[-1] + 1] in COORDINATORS
        )
        if is_conjunct and skeleton(nodes[at + 1].category) == skeleton(category.result) and nodes[at].rule == "ba":
            for each in chain:
                categories[each] = conjoined(category.result)
    return categories


def assemble(found: Iterable[Node]) -> Parse:
    """From the nodes of one tree or several, in preorder."""
    nodes, steps = list(found), []
    stack: list[Category] = []
    for node, category in zip(reversed(nodes), reversed(_with_conjuncts(nodes)), strict=True):
        if not 0 <= node.children <= min(len(stack), 2):
            raise CcgnumError(f"a node has {node.children} children; in a derivation it has one or two")
        if not node.children and node.word.split() != [node.word]:
            raise CcgnumError(f"{node.word!r} is not a token: it must not be empty or hold white space")
        steps.append(step(category, *(stack.pop() for _ in range(node.children))))
        stack.append(category)
    if not nodes:
        raise CcgnumError("a derivation has no words")
    leaves = [node for node in nodes if not node.children]
    parse = Parse(
        [leaf.word for leaf in leaves], [leaf.pos or "XX" for leaf in leaves], [leaf.category for leaf in leaves]
    )
    parse.steps = [each for each in reversed(steps) if each.category != FRAGMENTS or not each.arity]
    parse.status = Status.COMPLETE if len(stack) == 1 and len(parse.steps) == len(steps) else Status.FRAGMENTS
    if all(leaf.lemma for leaf in leaves):
        parse.lemmas = [leaf.lemma for leaf in leaves]
    return parse


def identifier(text: str) -> int | str:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else text
