"""Dependencies in C&C's layout: one a line, with words numbered from 1, then the tagged sentence and a blank line."""

from ccgnum.formats import supertags
from ccgnum.parse import Parse


def write(parse: Parse) -> str:
    words = parse.tokens
    lines = [
        f"{words[head]}_{head + 1} {category} {slot} {words[argument]}_{argument + 1}\n"
        for head, category, slot, argument in parse.dependencies
    ]
    return f"{''.join(lines)}<c> {supertags.write(parse)}\n"
