"""depccg's `ptb`: a derivation in Penn-style brackets, with categories as labels."""

from functools import cache
from itertools import chain

from ccgnum.formats.auto import escaped
from ccgnum.formats.nodes import exported, heading, rooted
from ccgnum.grammar.derivation import Step, endings
from ccgnum.parse import Parse


@cache
def _template(node: Step) -> str:
    return f" ({exported(node).category.replace('%', '%%')}" + ("" if node.arity else " %s)%s")


def write(parse: Parse) -> str:
    steps = rooted(parse)
    values = zip(escaped(parse.tokens), [")" * count for count in endings(steps)], strict=False)
    return f"{heading(parse, ', ')}\n(ROOT{''.join(map(_template, steps)) % tuple(chain.from_iterable(values))})\n"
