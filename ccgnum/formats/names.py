"""What the formats are called. It imports nothing, so that the command's help can list them at once."""

OUTPUTS = tuple(
    "deriv auto auto-extended json deps supertags conll ptb xml jigg-xml prolog html svg latex lambda".split()
)
INPUTS = {
    "text": "running text",
    "lines": "a sentence a line",
    "tokens": "a tokenised sentence a line",
    "tagged": "word|POS or word|POS|category",
    "conllu": "the words of CoNLL-U",
    "scores": "another tagger's scores, as JSON lines",
}
TREEBANKS = ("auto", "stagged", "conll", "conllu", "ptb", "json", "xml", "prolog")
EXTENSIONS = {f".{name}": name for name in TREEBANKS[:-1]} | {".mrg": "ptb", ".jsonl": "json", ".pl": "prolog"}
