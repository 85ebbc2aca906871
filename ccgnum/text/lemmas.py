"""English lemmas, from LemmInflect."""

from functools import lru_cache
from unicodedata import normalize

from ccgnum.text.features import standardise

_INFLECTED = {"NNS": "NOUN", "JJR": "ADJ", "JJS": "ADJ", "RBR": "ADV", "RBS": "ADV"}
_INFLECTED |= dict.fromkeys(("VBD", "VBG", "VBN", "VBP", "VBZ"), "VERB")
_CLITICS = {"n't": "not", "'m": "be", "'re": "be", "'ve": "have", "'ll": "will"}
_BY_POS = {("'s", "VBZ"): "be", ("'d", "VBD"): "have", ("'d", "MD"): "would", ("ca", "MD"): "can", ("wo", "MD"): "will"}


@lru_cache(maxsize=100_000)
def lemma(word: str, pos: str) -> str:
    """In lower case, except for a proper noun. Only a word whose Penn tag shows inflection is changed further."""
    if pos.startswith("NNP"):
        return word
    lower = normalize("NFC", word.lower())
    if contracted := _CLITICS.get(plain := standardise(lower)) or _BY_POS.get((plain, pos)):
        return contracted
    if pos not in _INFLECTED or not lower[-1].isalpha():
        return lower
    from lemminflect import getLemma  # it is slow to import

    return str(next(filter(None, getLemma(lower, _INFLECTED[pos])), lower))
