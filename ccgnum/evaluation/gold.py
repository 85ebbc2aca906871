"""Gold data for scoring: any treebank, or CCGbank's PARG files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike, extension, name_of, read_lines
from ccgnum.formats import parg
from ccgnum.formats.names import EXTENSIONS
from ccgnum.parse import Parse
from ccgnum.treebank.conversion import Tally
from ccgnum.treebank.corpus import read_treebank, treebank_files


def read_gold(
    paths: Iterable[PathLike], format: str | None = None, encoding: str = "utf-8", tally: Tally | None = None
) -> Iterator[Parse]:
    """A PARG file lacks the words, which come from the AUTO file of the same name. That one is then not read again."""
    tally = tally or Tally()
    files = treebank_files(paths, format, tally, [*EXTENSIONS, ".parg"])
    partners = {path: _auto_file(path) for path in files if extension(path) == ".parg"}
    taken = {partner.resolve() for partner in partners.values()}
    for path in files:
        if path in partners:
            dependencies = parg.read(read_lines(path, encoding), name_of(path))
            for parse in read_treebank([partners[path]], encoding=encoding):
                if parse.tokens and str(parse.id) not in dependencies:
                    raise parse.place.error(f"{path} has no sentence {parse.id}")
                parse.dependencies = sorted(dependencies.get(str(parse.id), ()))
                yield parse
        elif path.resolve() not in taken:
            yield from read_treebank([path], format, encoding, tally)


def _auto_file(path: Path) -> Path:
    """Beside the PARG file, or in the same place under AUTO, as CCGbank lays them out."""
    beside = path.resolve().with_name(path.name.replace(".parg", ".auto"))
    for candidate in (beside, Path(*("AUTO" if part == "PARG" else part for part in beside.parts))):
        if candidate.is_file() and extension(candidate) == ".auto":
            return candidate
    raise CcgnumError(f"{path}: its words are in {beside.name}, which is neither beside it nor under AUTO")
