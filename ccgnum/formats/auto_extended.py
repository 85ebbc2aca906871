"""C&C's extended AUTO, with rule names and lemmas. `auto.read` reads it."""

from functools import cache
from itertools import chain

from ccgnum.formats.auto import escaped, header
from ccgnum.formats.nodes import exported, peer_name, rooted
from ccgnum.grammar.derivation import Step, endings
from ccgnum.parse import Parse


@cache
def _template(node: Step) -> str:
    category, rule, arity, head = exported(node)
    name = category.replace("%", "%%")
    return f"(<T {name} {peer_name(rule)} {head} {arity}>" if arity else f"(<L {name} %s %s %s XX XX {name}>)%s"


def write(parse: Parse) -> str:
    steps = rooted(parse)
    values = zip(
        *map(escaped, (parse.tokens, parse.lemmas, parse.pos)), [" )" * n for n in endings(steps)], strict=False
    )
    return f"{header(parse)}\n{' '.join(map(_template, steps)) % tuple(chain.from_iterable(values))}\n"
