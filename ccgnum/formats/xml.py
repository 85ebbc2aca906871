"""C&C's XML. The reader also takes Jigg's."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, count, dropwhile
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from ccgnum.errors import CcgnumError, InputError
from ccgnum.formats import jigg_xml
from ccgnum.formats.markup import DECLARATION, escape, escape_all
from ccgnum.formats.nodes import Node, assemble, exported, peer_name, rooted
from ccgnum.formats.records import analysed, identifier, rank
from ccgnum.grammar.category import Category
from ccgnum.grammar.derivation import Step, endings
from ccgnum.parse import Parse, Status
from ccgnum.text.sentence import Place

HEAD, TAIL = DECLARATION + "<candc>\n", "</candc>\n"


@cache
def _template(node: Step) -> str:
    category, rule, arity, _ = exported(node)
    name = escape(category).replace("%", "%%")
    if arity:
        return f'<rule type="{peer_name(rule)}" cat="{name}">\n'
    return f'<lf start="%d" span="1" cat="{name}" word="%s" lemma="%s" pos="%s" entity="XX" chunk="XX"/>\n%s'


def write(parse: Parse) -> str:
    if parse.status is Status.SKIPPED:
        return f'<skipped sentence="{escape(parse.id)}" reason="{escape(parse.reason)}"/>\n'
    steps, columns = rooted(parse), map(escape_all, (parse.tokens, parse.lemmas, parse.pos))
    values = zip(count(), *columns, ["</rule>\n" * each for each in endings(steps)], strict=False)
    tree = "".join(map(_template, steps)) % tuple(chain.from_iterable(values))
    return f'<ccg sentence="{escape(parse.id)}" id="{parse.rank}">\n{tree}</ccg>\n'


def _node(element: Element) -> Node:
    given = element.attrib
    if element.tag == "lf":
        return Node(Category(given["cat"]), 0, "", given["word"], given.get("pos", ""), given.get("lemma", ""))
    return Node(Category(given["cat"]), len(element) or -1, given.get("type", ""))


def _derivation(ccg: Element) -> Parse:
    return assemble(_node(each) for each in ccg.iter() if each is not ccg)


def _parses(element: Element, number: int, place: Place) -> list[Parse]:
    """Of an element that has just ended, if it holds a sentence."""
    if element.tag == "sentence":
        return jigg_xml.parses(element, number, place)
    if element.tag == "skipped":
        parse = Parse.skipped(" ".join(element.get("reason", "").split()), "", place)
    elif element.tag == "ccg" and "root" not in element.attrib:
        parse = analysed(_derivation, element, place)
        parse.rank = rank(element.get("id", 1)) if "sentence" in element.attrib else 1
    else:
        return []
    parse.id = identifier(element.get("sentence", str(number)))
    return [parse]


def read(lines: Iterable[str], source: str) -> Iterator[Parse]:
    parser: XMLPullParser[Element] = XMLPullParser(["end"])
    sentences = number = 0

    def ended() -> Iterator[Parse]:
        nonlocal sentences
        for _, element in parser.read_events():  # type: ignore[misc]
            assert isinstance(element, Element)
            for parse in _parses(element, sentences + 1, Place(source, number, 1)):
                sentences += parse.rank == 1
                element.clear()
                yield parse

    try:
        for number, line in dropwhile(lambda pair: not pair[1].strip(), enumerate(lines, 1)):  # noqa: B007
            parser.feed(line.lstrip() + "\n")
            yield from ended()
        if number:
            parser.close()
            yield from ended()  # the parser may hold back the end of its input
    except InputError:
        raise
    except KeyError as error:
        raise InputError(source, number, f"a derivation lacks {error}") from None
    except (ParseError, ValueError) as error:
        raise InputError(source, number, error if isinstance(error, CcgnumError) else f"bad XML: {error}") from None
