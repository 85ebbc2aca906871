"""The English words that tokenising and sentence splitting have to know."""

# Abbreviations, without their last stop. These first ones never end a sentence.
TITLES = frozenset(
    "mr mrs ms messrs mme mlle dr drs prof st mt ft gen col lt sgt capt cmdr adm maj gov sen rep rev hon pres "
    "vs v cf viz e.g i.e approx".split()
)
ABBREVIATIONS = TITLES | frozenset(
    "jr sr inc ltd corp co bros dept univ assn etc esq ave blvd rd jan feb aug sept oct nov dec calif fla "
    "ph.d lbs oz tel ext eds".split()
)
BEFORE_NUMBERS = frozenset("no nos fig figs vol vols p pp ch sec art eq ref ca mar apr jun jul sep est".split())
# Two tokens written as one word, and where the second starts.
FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "lemme": 3, "gimme": 3, "im": 1, "ive": 1, "thats": 4}
FUSED |= {verb + "nt": len(verb) for verb in "do does did is was were are has have had could would should".split()}

# After an abbreviation or an ellipsis, only one of these words shows that a new sentence has begun.
STARTERS = frozenset(
    "A After All Also Although An And As At Because Before But Do For He Her Here His How However I If In It Its Many "
    "Most My No Now On Our She Since So Some That The Their Then There These They This Those We What When Where While "
    "Who Why Yet You Your".split()
)
