"""Search with the log-linear tagger and parser of Auli and Lopez (2011)."""
