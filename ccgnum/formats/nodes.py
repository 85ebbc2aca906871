r"""Derivations as other tools write them, and back.

They have one tree a sentence, so fragments hang under FRAGMENTS nodes. And C&C, EasyCCG and depccg write a conjunct as
`X\X`, which the other conjunct then applies to, where CCGbank has `X[conj]`.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ccgnum.errors import CcgnumError
from ccgnum.formats.records import joined
from ccgnum.grammar.category import Category, conjoined, functor, skeleton
from ccgnum.grammar.derivation import FRAGMENTS, Step, step
from ccgnum.grammar.rules import COORDINATORS, Rule
from ccgnum.parse import NO_POS, Parse, Status

_RENAMED = {Rule.COORDINATION: Rule.BACKWARD_APPLICATION}


def rooted(parse: Parse) -> list[Step]:
    """One tree, even for fragments."""
    if parse.status is not Status.FRAGMENTS:
        return parse.steps
    steps = []
    for at, tree in enumerate(parse.trees, 1):
        steps += [Step(FRAGMENTS, Rule.FRAGMENTS, 2 if at < len(parse.trees) else 1), *tree.steps()]
    return steps


def unrooted(steps: list[Step]) -> list[Step]:
    """Without the FRAGMENTS nodes at the top."""
    kept, wanted = [], 0  # how many more nodes the current fragment has
    for node in steps:
        if wanted or node.category != FRAGMENTS or not node.arity:
            kept.append(node)
            wanted += node.arity - bool(wanted)
    return kept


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


def _check(nodes: Sequence[Node]) -> None:
    trees = 0
    for node in reversed(nodes):
        if not 0 <= node.children <= min(trees, 2):
            raise CcgnumError("each inner node of a derivation needs one child or two")
        if not node.children and not node.word.strip():
            raise CcgnumError("a leaf has no word")
        trees += 1 - node.children
    if not trees:
        raise CcgnumError("a derivation has no words")


def assemble(found: Iterable[Node]) -> Parse:
    """From the nodes of one tree or several, in preorder."""
    nodes, steps = list(found), []
    stack: list[Category] = []
    _check(nodes)
    for node, category in zip(reversed(nodes), reversed(_with_conjuncts(nodes)), strict=True):
        steps.append(step(category, *(stack.pop() for _ in range(node.children))))
        stack.append(category)
    leaves = [node for node in nodes if not node.children]
    words, pos = [joined(leaf.word) for leaf in leaves], [joined(leaf.pos) or NO_POS for leaf in leaves]
    parse = Parse(words, pos, [leaf.category for leaf in leaves])
    parse.steps = unrooted(steps[::-1])
    parse.status = Status.COMPLETE if len(stack) == 1 and len(parse.steps) == len(steps) else Status.FRAGMENTS
    if all(lemmas := [joined(leaf.lemma) for leaf in leaves]):
        parse.lemmas = lemmas
    return parse
