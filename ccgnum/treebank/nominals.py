"""CCGbank's analysis of noun phrases and numbers, written once for both readers."""

from collections.abc import Sequence

from ccgnum.grammar.category import Category, atom
from ccgnum.treebank.constructions import adjuncts, head_final, headed, taking
from ccgnum.treebank.phrase import ADJECTIVAL, NP, N, Phrase, Role, Shape

DETERMINER = Category("NP[nb]/N")
NUMBER = atom("N", "num")
_DETERMINER_TAGS = frozenset({"DT", "PRP$", "WDT", "WP$", "WP", "POS"})
_PRONOUN_TAGS = _DETERMINER_TAGS | {"PRP", "EX", "WRB"}
_PRONOUNS = frozenset(a + b for a in ("some", "any", "every", "no") for b in ("thing", "one", "body")) | {
    "none",
    "here",
    "there",
}
_MONTHS = frozenset(
    "january february march april may june july august september october november december "
    "jan. feb. aug. sept. oct. nov. dec.".split()
)


def possessive(owner: Phrase, clitic: Phrase) -> Phrase:
    return headed([owner.to(Role.ARGUMENT)], clitic, [], NP)


def noun_phrase(items: Sequence[Phrase], complements: Sequence[Phrase] = ()) -> Phrase:
    """A base noun phrase: predeterminers, a determiner, modifiers, and last the noun, which takes any complements."""
    last = items[-1]
    determiners = [
        at for at, item in enumerate(items[:-1]) if item.head_word.pos in _DETERMINER_TAGS and _is_lone(item)
    ]
    if determiners:
        at = determiners[-1]
        return head_final([*items[:at], taking(items[at], nominal(items[at + 1 :], complements), NP)])
    if last.shape is Shape.WORD and (last.pos in _PRONOUN_TAGS or last.word in _PRONOUNS) and not complements:
        last.category = last.category if last.category.name == "NP" else NP
        return head_final(items)
    outer = 0
    while outer < len(items) - 1 and items[outer].pos in ("CC", "PDT"):
        outer += 1
    return head_final([*items[:outer], Phrase(Shape.BARE, NP, [nominal(items[outer:], complements).to(Role.HEAD)])])


def _is_lone(item: Phrase) -> bool:
    """Whether this is a determiner by itself, rather than a modifier such as `a few` that has one inside."""
    return item.shape is Shape.WORD or item.head_word.pos == "POS" or item.shape is Shape.COORDINATION


def nominal(items: Sequence[Phrase], complements: Sequence[Phrase] = ()) -> Phrase:
    """An `N`. As in CCGbank, each modifier applies to all that follows it."""
    items = [head_final(item.words()) if _is_latin(item) else item for item in _group_numbers(items)]
    noun = items[-1]
    for phrase in [noun, *(child for child in noun.children if child.role is Role.CONJUNCT)]:
        phrase.category, phrase.verbal = N, False
    return headed(adjuncts(items[:-1]), noun, [complement.to(Role.ARGUMENT) for complement in complements])


def _is_latin(item: Phrase) -> bool:
    """`in vitro` is a prepositional phrase only where it isn't part of a compound."""
    return item.shape is Shape.HEADED and [word.pos for word in item.words()][1:] == ["FW"]


def _group_numbers(items: Sequence[Phrase]) -> list[Phrase]:
    """A currency sign or a month takes the number after it."""
    grouped: list[Phrase] = []
    for item in items:
        if grouped and item.head_word.pos == "CD" and item.shape is not Shape.COORDINATION:
            before = grouped[-1]
            if before.pos == "$" or (before.word in _MONTHS and len(item.text()) <= 2):
                item.category = NUMBER
                item = taking(grouped.pop(), item, N)
        grouped.append(item)
    return grouped


def quantity(items: Sequence[Phrase]) -> Phrase:
    """A number with its modifiers: `about 5`, `more than $ 3 million`, `5 to 10`."""
    for at in range(1, len(items) - 1):
        if items[at].word in ("to", "-", "–", "±", "of", "x", "×") and items[at - 1].head_word.pos == "CD":
            bound = headed([], items[at], [quantity(items[at + 1 :]).to(Role.PARALLEL)])
            return headed([], quantity(items[:at]), [bound.to(Role.ADJUNCT)])
    for at in range(len(items) - 1):
        if items[at].pos == "$":
            amount = head_final(items[at + 1 :], NUMBER)
            items = [*items[:at], taking(items[at], amount, N)]
            break
    if len(items) > 2 and (pair := fixed_expression(items[:2])):
        items = [pair, *items[2:]]
    return head_final(items, N)


def fixed_expression(words: Sequence[Phrase]) -> Phrase | None:
    """The structure of `at least`, `more than` and their like; None for other words."""
    if len(words) != 2:
        return None
    first, second = words
    if first.word == "at" and second.word in ("least", "most", "best", "worst"):
        second.category = Category(r"S[asup]\NP")
        return taking(first, second, ADJECTIVAL)
    if second.word == "than" and first.word != "rather":
        first.category = ADJECTIVAL
        return headed([first.to(Role.ARGUMENT)], second, [], ADJECTIVAL)
    if (first.word, second.word) in (("up", "to"), ("as", "well")):
        return head_final(words, ADJECTIVAL)
    if (first.word, second.word) == ("of", "course") or (first.word in ("in", "ex") and second.pos == "FW"):
        return taking(first, noun_phrase([second]), ADJECTIVAL)
    return None
