"""Any treebank file as a stream of analysed sentences, converted to CCG where need be."""

from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from ccgnum.errors import CcgnumError
from ccgnum.files import PathLike, expand, extension, name_of, read_lines
from ccgnum.formats import auto, conllu, json, pmb, prolog, ptb, supertags, xml
from ccgnum.formats.names import EXTENSIONS, TREEBANKS
from ccgnum.parse import Parse, with_runners_up
from ccgnum.treebank import penn, ud
from ccgnum.treebank.conversion import Tally, convert

_BY_LINE = {"auto": auto.read, "stagged": supertags.read, "json": json.read}
_CCG_READERS = _BY_LINE | {"conll": pmb.read, "xml": xml.read, "prolog": prolog.read}


def treebank_files(
    paths: Iterable[PathLike], format: str | None, tally: Tally, extensions: Container[str] = EXTENSIONS
) -> list[Path]:
    """Unless a format is given, what a folder holds beside its treebanks, such as a README, is passed over."""
    found: list[Path] = []
    for path in [paths] if isinstance(paths, str | Path) else paths:
        files = expand([path])
        known = [file for file in files if format or extension(file) in extensions]
        tally.passed_over += [file for file in files if known and not format and extension(file) not in extensions]
        found += known or files
    return found


def read_treebank(
    paths: Iterable[PathLike], format: str | None = None, encoding: str = "utf-8", tally: Tally | None = None
) -> Iterator[Parse]:
    """The sentences of files and folders. `format` overrides their extensions; `tally` counts the conversions."""
    tally = tally or Tally()
    for path in treebank_files(paths, format, tally):
        name, kind = name_of(path), format or EXTENSIONS.get(extension(path))
        if kind not in TREEBANKS:
            known = ", ".join(EXTENSIONS)
            raise CcgnumError(f"{name}: a treebank's name ends in one of {known}; or give --treebank-format")
        lines = read_lines(path, encoding, cut=kind in _BY_LINE)
        if kind == "ptb":
            yield from convert(ptb.read(lines, name), penn.to_phrase, name, tally)
        elif kind == "conllu":
            yield from convert(conllu.read(lines, name), ud.to_phrase, name, tally)
        else:
            yield from with_runners_up(_CCG_READERS[kind](lines, name))
