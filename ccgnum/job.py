"""From sentences to the bytes of their records, in a form that another process can carry out."""

from collections import Counter
from functools import lru_cache
from typing import Any, NamedTuple

from ccgnum.formats.writers import render
from ccgnum.model import Model
from ccgnum.options import Options
from ccgnum.parser import Parser


class Job(NamedTuple):
    model: str  # a name or a path
    options: Options
    method: str  # of `Parser`: parse_many, parse_scores or tag_many
    argument: Any  # its root, or its beta
    format: str
    style: dict[str, Any]  # for its writer

    @property
    def parser(self) -> Parser:
        """Loaded once in each process."""
        return _parser(self.model, self.options)

    def run(self, before: int, items: list[Any]) -> tuple[bytes, Counter[str]]:
        """The records of the sentences that follow so many others, and the counts of their statuses."""
        parses = list(getattr(self.parser, self.method)(items, self.argument, 1))
        for parse in parses:
            for each in (parse, *parse.runners_up):
                each.id += before
        return render(parses, self.format, **self.style), Counter(str(parse.status) for parse in parses)


@lru_cache(maxsize=1)
def _parser(model: str, options: Options) -> Parser:
    return Parser(Model.load(model), options)


forget_model = _parser.cache_clear
