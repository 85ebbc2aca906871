"""The tokens of a UD sentence as CCGbank would have them: with Penn tags, and whole across hyphens."""

from collections.abc import Sequence

from ccgnum.formats.conllu import Row
from ccgnum.treebank.hyphens import rejoin, runs
from ccgnum.treebank.phrase import Token

_PENN_TAGS = frozenset(
    "CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP "
    "VBZ WDT WP WP$ WRB ADD AFX GW HYPH NFP XX $ , . : `` '' -LRB- -RRB-".split()
)
_BY_UPOS = {
    "ADJ": "JJ",
    "ADP": "IN",
    "ADV": "RB",
    "CCONJ": "CC",
    "DET": "DT",
    "INTJ": "UH",
    "NUM": "CD",
    "PART": "RB",
    "PRON": "PRP",
    "PROPN": "NNP",
    "SCONJ": "IN",
    "SYM": "SYM",
    "PUNCT": ":",
}
_BY_MARK = {",": ",", ".": ".", "!": ".", "?": ".", "(": "-LRB-", ")": "-RRB-", "“": "``", "”": "''", "-": "HYPH"}


def penn_tag(row: Row) -> str:
    """The XPOS column if it holds a Penn tag, or else the nearest one to the universal tag and features."""
    features = row.features
    if row.xpos in _PENN_TAGS:
        return row.xpos
    if row.upos in ("VERB", "AUX"):
        form, past = features.get("VerbForm", "Fin"), features.get("Tense") == "Past"
        if form == "Fin" and features.get("Mood") != "Imp":
            return "VBD" if past else "VBP"
        return "VB" if form in ("Inf", "Fin") else "VBN" if past else "VBG"
    if features.get("PronType") in ("Int", "Rel"):
        return {"ADV": "WRB", "DET": "WDT"}.get(row.upos, "WP")
    if row.upos == "PART" and row.relation in ("mark", "case"):
        return "TO" if row.relation == "mark" else "POS"
    if row.upos == "PUNCT" and row.form in _BY_MARK:
        return _BY_MARK[row.form]
    return "PRP$" if features.get("Poss") else _BY_UPOS.get(row.upos, "NN")


def _glued(rows: Sequence[Row], at: int) -> bool:
    def links(middle: int) -> bool:
        if not 0 < middle < len(rows) - 1 or rows[middle].form not in ("-", "/", "–"):
            return False
        before, after = rows[middle - 1], rows[middle + 1]
        tight = not before.space_after and not rows[middle].space_after
        is_dash = rows[middle].xpos in (":", ",") and rows[middle].form != "/"
        return tight and not is_dash and before.form[-1].isalnum() and after.form[0].isalnum()

    return links(at) or links(at + 1) or (at + 1 < len(rows) and rows[at + 1].relation == "goeswith")


def rejoin_rows(rows: Sequence[Row]) -> list[Row]:
    """A rejoined word stands in the tree where its highest part stood."""

    def depth(at: int) -> int:
        steps = 0
        while rows[at].head >= 0 and steps < len(rows):
            at, steps = rows[at].head, steps + 1
        return steps

    groups = list(runs([_glued(rows, at) for at in range(len(rows))]))
    new = {-1: -1} | {at: index for index, group in enumerate(groups) for at in group}
    joined = []
    for group in groups:
        row = rows[min(group, key=depth)] if len(group) > 1 else rows[group[0]]
        token = rejoin([Token(rows[at].form, "") for at in group], penn_tag(row), row.relation in ("amod", "compound"))
        enhanced = [(relation, new.get(head, -1)) for relation, head in row.enhanced]
        row = row._replace(head=new[row.head], enhanced=enhanced, space_after=rows[group[-1]].space_after)
        joined.append(row._replace(form=token.word, xpos=token.pos))
    return joined
