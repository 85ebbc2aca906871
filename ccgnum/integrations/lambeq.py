"""A parser for lambeq, in place of `BobcatParser`."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import ccgnum
from ccgnum.errors import CcgnumError, missing_extra
from ccgnum.files import PathLike
from ccgnum.formats.nodes import exported
from ccgnum.grammar.category import Category
from ccgnum.grammar.rules import Rule
from ccgnum.parse import Parse, Status

try:
    from lambeq import BobcatParseError, CCGParser, CCGRule, CCGTree, CCGType
except ImportError:
    raise missing_extra("lambeq") from None

_ATOMS = {"N": CCGType.NOUN, "NP": CCGType.NOUN_PHRASE, "S": CCGType.SENTENCE, "PP": CCGType.PREPOSITIONAL_PHRASE}
_ATOMS |= {"conj": CCGType.CONJUNCTION}


class CcgnumParseError(BobcatParseError, CcgnumError):  # type: ignore[misc]
    """Code that catches Bobcat's error catches this one."""

    def __str__(self) -> str:
        return f"no derivation spans {self.sentence!r}"


@cache
def _type(category: Category) -> CCGType:
    if category.slash:
        return _type(category.result).slash(category.slash, _type(category.argument))
    return (
        CCGType.PUNCTUATION if category.is_punctuation else _ATOMS.get(category.name) or CCGType(category.name.lower())
    )


def to_lambeq(parse: Parse) -> CCGTree:
    """The tree of a complete parse. Its metadata holds the parse."""
    stack: list[CCGTree] = []
    words = list(parse.tokens)
    for category, rule, arity, _ in map(exported, reversed(parse.steps)):
        kind, children = _type(category), [stack.pop() for _ in range(arity)]
        if rule in (Rule.LEFT_PUNCTUATION, Rule.LEFT_TYPE_CHANGING, Rule.RIGHT_PUNCTUATION, Rule.RIGHT_TYPE_CHANGING):
            on_left = rule in (Rule.LEFT_PUNCTUATION, Rule.LEFT_TYPE_CHANGING)
            found = CCGRule.REMOVE_PUNCTUATION_LEFT if on_left else CCGRule.REMOVE_PUNCTUATION_RIGHT
            mark, kept = children if on_left else children[::-1]
            mark.biclosed_type = CCGType.PUNCTUATION
            if kept.biclosed_type != kind:
                children[on_left] = CCGTree(rule=CCGRule.UNARY, biclosed_type=kind, children=[kept])
        elif rule is Rule.CONJUNCTION:
            found = CCGRule.CONJUNCTION
            if children[1].biclosed_type != kind.result:
                children[1] = CCGTree(rule=CCGRule.UNARY, biclosed_type=kind.result, children=children[1:])
        else:
            found = (
                CCGRule(rule.upper()) if arity == 2 else CCGRule.infer_rule([c.biclosed_type for c in children], kind)
            )
        stack.append(CCGTree(None if arity else words.pop(), rule=found, biclosed_type=kind, children=children))
    stack[0].metadata["original"] = parse
    return stack[0]


class CcgnumParser(CCGParser):  # type: ignore[misc]
    """The keywords are those of `ccgnum.load`. Those with which Bobcat finds its model and device are passed over."""

    def __init__(
        self,
        model_name_or_path: PathLike = "english",
        root_cats: Iterable[str] | None = None,
        verbose: str = "suppress",
        **options: Any,
    ) -> None:
        super().__init__(root_cats=root_cats and list(root_cats), verbose=verbose)
        for unused in ("device", "cache_dir", "force_download"):
            options.pop(unused, None)
        self.parser = ccgnum.load(model_name_or_path, **options)

    def sentences2trees(
        self,
        sentences: Sequence[Any],
        tokenised: bool = False,
        suppress_exceptions: bool = False,
        verbose: str | None = None,
    ) -> list[CCGTree | None]:
        """As in Bobcat, a string is split at its spaces, so that the diagram has the words that the caller expects."""
        if isinstance(sentences, str) or not all(isinstance(each, str) != tokenised for each in sentences):
            raise ValueError(
                f"with tokenised={tokenised}, sentences must be a list of {'lists' if tokenised else 'strings'}"
            )
        tokens = [each if tokenised else each.split() for each in sentences]
        trees = []
        for words, parse in zip(tokens, self.parser.parse_many(tokens, self.root_cats), strict=True):
            if parse.status is not Status.COMPLETE and not suppress_exceptions:
                raise CcgnumParseError(" ".join(words))
            trees.append(to_lambeq(parse) if parse.status is Status.COMPLETE else None)
        return trees
