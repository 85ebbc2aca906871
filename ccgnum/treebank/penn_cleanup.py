"""Bring a Penn-style tree to a regular shape: whole words, only the traces that matter, explicit coordination."""

from itertools import pairwise

from ccgnum.formats.ptb import Node
from ccgnum.treebank.hyphens import rejoin, runs
from ccgnum.treebank.marks import PUNCTUATION_TAGS
from ccgnum.treebank.phrase import Token

ADVERBIAL = frozenset("ADV TMP LOC MNR PRP DIR EXT BNF VOC ETC".split())
_MARKUP = ("CODE", "SU")  # transcribers' notes, not words
_BRACKET_TAGS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-", "-LCB-": "-LRB-", "-RCB-": "-RRB-"}
_SIGNS = frozenset("+ - − – + /".split())
_OWN_LABELS = ("COORD", "LINK", "WITH")  # of the nodes that `content` makes
_ASIDES = ("PRN", "CIT")


def clean(root: Node) -> list[Token]:
    """Number the words of a tree, and prune it in place."""
    _prune(root)
    for node in root:
        if node.label in _OWN_LABELS:
            node.label = "X"
        if node.label in ("S", "SQ") and "CLF" in node.tags:
            _mark_cleft(node)
    tokens = _rejoin_words(root)
    _prune(root)
    return tokens


def _prune(node: Node) -> bool:
    """Whether anything is left of a node. Traces of wh-movement and right-node raising stay; the rest go."""
    if node.label == "-NONE-":
        kind, _, link = node.word.rpartition("-")
        node.link = int(link) if link.isdecimal() and len(link) < 10 else -1
        return kind in ("*T*", "*RNR*") or node.word in ("*T*", "*RNR*")
    if node.word:
        node.label = _BRACKET_TAGS.get(node.label, node.label)
        return node.label not in _MARKUP
    if node.label == "NP" and any(leaf.word.startswith("*EXP*") for child in node.children for leaf in child.children):
        node.tags |= {"EXPL"}
    node.children = [child for child in node.children if _prune(child) or child.label.startswith("WH")]
    if node.children and node.children[0].label == "-NONE-" and node.children[0].link < 0:
        node.children[0].link = node.link
    return any(child.children or child.word for child in node.children)


def _mark_cleft(clause: Node) -> None:
    """Move the clause's tag to the two parts that it bears on: the expletive, and the relative clause."""
    for child in clause.children:
        if "SBJ" in child.tags:
            child.tags |= {"EXPL"}
        elif child.label == "VP":
            _mark_cleft(child)
        elif child.label == "SBAR" and not child.tags & {*ADVERBIAL, "PRD"}:
            child.tags |= {"CLF"}


def _glued(before: Node | None, leaf: Node, after: Node, beyond: Node | None) -> bool:
    """Whether `leaf` and `after` were one word. The trees keep no spacing, so the tags have to tell."""
    if after.label == "HYPH" and after.word not in ("--", "—"):
        return leaf.label not in PUNCTUATION_TAGS or leaf.label == "HYPH"
    if leaf.label == "HYPH" and leaf.word not in ("--", "—"):
        suspended = after.label == "CC" and leaf.word != "/" and not (beyond and beyond.label == "HYPH")
        return before is not None and after.label not in PUNCTUATION_TAGS and not suspended
    if after.label == "SYM" and after.word in ("′", "'"):
        return True
    if after.label == "SYM" and after.word in _SIGNS and beyond:  # Pax6+/- and 10-20
        return leaf.label not in PUNCTUATION_TAGS and (beyond.word == "/" or _is_range(leaf, after, beyond))
    return leaf.label == "SYM" and before is not None and _is_range(before, leaf, after)


def _is_range(low: Node, dash: Node, high: Node) -> bool:
    return dash.word in ("-", "–") and (low.label == high.label or low.word[-1].isdigit()) and high.word[0].isalnum()


def _rejoin_words(root: Node) -> list[Token]:
    """The last part of a split word becomes the whole, and the other parts are emptied."""
    leaves = [node for node in root if node.word and node.label != "-NONE-"]
    padded = [None, *leaves, None, None]
    glued = [
        at + 1 < len(leaves) and _glued(padded[at], leaf, leaves[at + 1], padded[at + 3])
        for at, leaf in enumerate(leaves)
    ]
    tokens: list[Token] = []
    for run in runs(glued):
        parts = leaves[run.start : run.stop]
        kept = next((part for part in reversed(parts) if part.label not in ("HYPH", "SYM", "AFX")), parts[-1])
        if len(parts) > 1:
            _collapse(root, parts, kept)
        before_noun = run.stop < len(leaves) and leaves[run.stop].label.startswith(("NN", "JJ"))
        is_verb = len(parts) > 1 and any(node.label == "VP" and kept in node.children for node in root)
        token = rejoin([Token(part.word, part.label) for part in parts], kept.label, before_noun and not is_verb)
        for part in parts:
            part.word = ""
        kept.word, kept.label, kept.index = token.word, token.pos, len(tokens)
        tokens.append(token)
    return tokens


def _collapse(root: Node, parts: list[Node], kept: Node) -> None:
    """The lowest phrase that holds just the parts of a word loses its inner structure."""
    node = root
    while inner := next((child for child in node.children if set(parts) <= set(child)), None):
        node = inner
    if all(leaf in parts for leaf in node if leaf.word):
        node.children = [kept]
        if node.label in ("PP", "VP", "S") and not kept.label.startswith("VB"):
            node.label = "ADJP"


def content(node: Node) -> list[Node]:
    """A node's children without punctuation. Each bracketed run becomes a PRN, and each coordination a COORD."""
    children = node.children if node.label in (*_ASIDES, "LST") else _group_brackets(node.children)
    children = _group_coordination([part for child in children for part in _split_coordinator(child)])
    return [child for child in children if has_content(child)]


def has_content(node: Node) -> bool:
    if node.word:
        return node.label not in PUNCTUATION_TAGS
    return node.label.startswith("WH") or any(map(has_content, node.children))


def kind(node: Node) -> str:
    """The label that a node's parent goes by: that of its first conjunct or its core."""
    if node.label == "WITH":
        return kind(next(child for child in node.children if "CORE" in child.tags))
    return kind(node.children[0]) if node.label == "COORD" else node.label


def _group_brackets(children: list[Node]) -> list[Node]:
    labels = [child.label for child in children]
    if "-LRB-" not in labels[1:]:
        return children
    start = labels.index("-LRB-", 1)
    end = labels.index("-RRB-", start) + 1 if "-RRB-" in labels[start:] else len(labels)
    if not any(map(has_content, children[:start])) or any("SBJ" in child.tags for child in children[start:end]):
        return children
    return [*children[:start], *_group_brackets([Node("PRN", children[start:end]), *children[end:]])]


def _split_coordinator(node: Node) -> list[Node]:
    """In `but not`, the adverb belongs to the conjunct after it."""
    return node.children if node.label == "CONJP" and [child.label for child in node.children[:1]] == ["CC"] else [node]


def _alike(first: Node, second: Node) -> bool:
    return kind(first)[:2] == kind(second)[:2] and (first.tags & ADVERBIAL) == (second.tags & ADVERBIAL)


def _is_coordinator(children: list[Node], at: int) -> bool:
    node = children[at]
    if node.label == "SYM" and node.word in ("±", "+", "/", "×", "+/-") and 0 < at < len(children) - 1:
        return children[at - 1].label == children[at + 1].label != "CD"
    if node.label == "CC":
        return node.word.lower() not in ("both", "either", "neither")
    return node.label == "CONJP" and [leaf.word.lower() for leaf in node.children] != ["not", "only"]


def _with(left: list[Node], core: Node, right: list[Node]) -> Node:
    """A conjunct together with the adjuncts that the treebank left beside it."""
    left, right = [n for n in left if has_content(n)], [n for n in right if has_content(n)]
    if not left and not right:
        return core
    tags, core.tags = core.tags - {"CORE"}, core.tags | {"CORE"}
    return Node("WITH", [*left, core, *right], tags)


def _group_coordination(children: list[Node]) -> list[Node]:
    filled = [at for at, child in enumerate(children) if has_content(child)]
    for link in filled[1:-1]:
        if not _is_coordinator(children, link):
            continue
        before = [at for at in filled if at < link and children[at].label not in (*_ASIDES, "CC", "CONJP")]
        after = [at for at in filled if at > link and children[at].label not in (*_ASIDES, "CC", "CONJP", "LST")]
        if not before or not after:
            continue
        first = before.pop()
        if children[first].word:
            last = next((at for at in after if children[at].label != "RB" or children[first].label == "RB"), after[0])
            last = after[0] if children[first].word.lower() == "whether" else last
        else:
            plain = next((at for at in after if children[at].label not in ("RB", "ADVP")), after[0])
            last = next((at for at in after if _alike(children[first], children[at])), plain)
        items = [
            _with([], children[first], children[first + 1 : link]),
            Node("LINK", [children[link]]),
            _with(children[link + 1 : last], children[last], []),
        ]
        while before and children[first - 1].label in (",", ":") and _listed(children[before[-1]], children[first]):
            items.insert(0, _with([], children[before[-1]], children[before[-1] + 1 : first]))
            first = before.pop()
        if first and children[first - 1].label in ("CC", "CONJP") and not _is_coordinator(children, first - 1):
            whole = _with([children[first - 1]], Node("COORD", items, items[0].tags), [])
            first -= 1
        else:
            whole = Node("COORD", items, items[0].tags - {"CORE"})
        return _group_coordination([*children[:first], whole, *children[last + 1 :]])
    separated = all(b - a > 1 and children[b - 1].label in (",", ":") for a, b in pairwise(filled))
    labels = {children[at].label for at in filled}
    if len(filled) > 1 and separated and len(labels) == 1 and labels <= {"VP", "PP", "ADJP", "SBAR", "NML", "ADVP"}:
        return [Node("COORD", [children[at] for at in filled], children[filled[0]].tags)]
    return children


def _listed(earlier: Node, later: Node) -> bool:
    return _alike(earlier, later) or bool(earlier.word and later.word and earlier.label[:2] in ("NN", "JJ", "CD"))
