"""Logical forms: an `ID=` line, then a formula."""

from ccgnum.errors import CcgnumError
from ccgnum.formats.layout import caption
from ccgnum.parse import Parse
from ccgnum.semantics.overrides import Lexicon


def write(parse: Parse, lexicon: Lexicon = ()) -> str:
    try:
        return f"{caption(parse)}\n{parse.logical_form(lexicon) if parse.steps else ''}\n"
    except CcgnumError as error:
        return f"{caption(parse)}; {error}\n\n"
