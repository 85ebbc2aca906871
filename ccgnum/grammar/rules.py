"""The combinators, what they are called, and Eisner's (1996) normal form."""

from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from functools import lru_cache

from ccgnum.grammar.category import Category, atom, bind, conjoined, functor, skeleton, unify

MAX_DEGREE = 3  # of generalised composition


class Rule(StrEnum):
    """The name of a step in a derivation, as the output formats print it."""

    WORD = "word"
    FORWARD_APPLICATION = "fa"
    BACKWARD_APPLICATION = "ba"
    FORWARD_COMPOSITION = "fc"
    BACKWARD_COMPOSITION = "bc"
    FORWARD_CROSSED = "fx"
    BACKWARD_CROSSED = "bx"
    GENERALISED_FORWARD = "gfc"
    GENERALISED_BACKWARD = "gbc"
    GENERALISED_FORWARD_CROSSED = "gfx"
    GENERALISED_BACKWARD_CROSSED = "gbx"
    TYPE_RAISING = "tr"
    TYPE_CHANGING = "lex"
    CONJUNCTION = "conj"
    COORDINATION = "coord"
    LEFT_PUNCTUATION = "lp"
    RIGHT_PUNCTUATION = "rp"
    LEFT_TYPE_CHANGING = "ltc"
    RIGHT_TYPE_CHANGING = "rtc"
    FRAGMENTS = "fragments"
    UNKNOWN = "unknown"


APPLICATION = frozenset({Rule.FORWARD_APPLICATION, Rule.BACKWARD_APPLICATION})
FORWARD = frozenset(map(Rule, ("fa", "fc", "fx", "gfc", "gfx")))
BACKWARD = frozenset(map(Rule, ("ba", "bc", "bx", "gbc", "gbx")))
COMPOSITION = (FORWARD | BACKWARD) - APPLICATION
ABSORPTION = frozenset({Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION})
BINARY_CHANGE = frozenset({Rule.LEFT_TYPE_CHANGING, Rule.RIGHT_TYPE_CHANGING})
COORDINATORS = frozenset({"conj", ",", ";", ":"})


def _consume(primary: Category, secondary: Category) -> Iterator[tuple[Rule, Category]]:
    """`X|Y  Y|Z...  =>  X|Z...`, where application is the case of no `Z`."""
    side = "f" if primary.slash == "/" else "b"
    passed: list[Category] = []
    core = secondary
    while True:
        if values := unify(primary.argument, core):
            if primary.is_modifier:
                result = bind(secondary, values[1])
            else:
                result = bind(primary.result, values[0])
                for layer in reversed(passed):
                    result = functor(result, layer.slash, bind(layer.argument, values[1]))
            kind = "a" if not passed else "c" if passed[-1].slash == primary.slash else "x"
            # [nb] marks a determiner in the lexicon and constrains nothing.
            yield Rule("g" * (len(passed) > 1) + side + kind), atom("NP") if result == "NP[nb]" else result
        if not core.slash or len(passed) == MAX_DEGREE:
            return
        passed.append(core)
        core = core.result


@lru_cache(maxsize=1 << 16)
def combine(left: Category, right: Category) -> tuple[tuple[Rule, Category], ...]:
    r"""Every result that a combinator gives for two adjacent categories.

    A conjunction has two: CCGbank's `X[conj]`, and the `X\X` of the Parallel Meaning Bank and most parsers.
    """
    results: list[tuple[Rule, Category]] = []
    if left.slash == "/":
        results += _consume(left, right)
    if right.slash == "\\":
        results += _consume(right, left)
    if right.conjunct and (values := unify(left, right.conjunct)):
        results.append((Rule.COORDINATION, bind(left, values[0])))
    if right.is_punctuation:
        results.append((Rule.RIGHT_PUNCTUATION, left))
    if left.is_punctuation and left != right:
        results.append((Rule.LEFT_PUNCTUATION, right))
    if left in COORDINATORS and not right.conjunct and not right.is_punctuation:
        results += [(Rule.CONJUNCTION, conjoined(right)), (Rule.CONJUNCTION, functor(right, "\\", right))]
    return tuple(results)


def type_raise(category: Category, slash: str, target: Category) -> Category:
    r"""`X  =>  T/(T\X)` or `T\(T/X)`."""
    return functor(target, slash, functor(target, "\\" if slash == "/" else "/", category))


@lru_cache(maxsize=1 << 16)
def identify(result: Category, left: Category, right: Category | None = None) -> Rule:
    """The rule that gives `result` from one child or two. Treebanks may drop or add a feature on the way."""
    if right is None:
        raised = result.is_raised and unify(result.argument.argument, left)
        return Rule.TYPE_RAISING if raised else Rule.TYPE_CHANGING
    found = combine(left, right)
    for rule, category in sorted(found, key=lambda pair: pair[1] != result):
        if rule in ABSORPTION and category.slash and category != result:
            continue
        if unify(category.conjunct or category, result.conjunct or result) and skeleton(category) == skeleton(result):
            return rule
    if left.is_punctuation or left == "conj":
        return Rule.LEFT_TYPE_CHANGING
    return Rule.RIGHT_TYPE_CHANGING if right.is_punctuation else Rule.UNKNOWN


def head_child(rule: Rule, left: Category, right: Category) -> int:
    """Which child is the head, as AUTO flags it: the functor, unless it is a modifier, a determiner or raised."""
    if rule in FORWARD or rule in BACKWARD:
        side = int(rule in BACKWARD)
        primary = (left, right)[side]
        modifies = primary.is_modifier and not primary.result.feature
        return 1 - side if modifies or primary.is_raised or skeleton(primary) == "NP/N" else side
    return int(rule in (Rule.CONJUNCTION, Rule.LEFT_PUNCTUATION, Rule.LEFT_TYPE_CHANGING))


class Origin(Enum):
    """All that the normal form needs to know about how a constituent was built."""

    PLAIN = auto()
    FORWARD_COMPOSED = auto()
    BACKWARD_COMPOSED = auto()
    RAISED = auto()


def normal_form(rule: Rule, left: Origin, right: Origin = Origin.PLAIN) -> Origin | None:
    """The origin of a rule's result, or None where another derivation gives the same meaning.

    What was composed in one direction is never the functor in that direction, and what was raised never just applies.
    """
    if rule in FORWARD or rule in BACKWARD:
        primary, composed = (left, Origin.FORWARD_COMPOSED) if rule in FORWARD else (right, Origin.BACKWARD_COMPOSED)
        if primary is composed or (primary is Origin.RAISED and rule in APPLICATION):
            return None
        return Origin.PLAIN if rule in APPLICATION else composed
    if rule in ABSORPTION:
        return left if rule is Rule.RIGHT_PUNCTUATION else right
    return Origin.RAISED if rule is Rule.TYPE_RAISING else Origin.PLAIN
