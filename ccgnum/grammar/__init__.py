"""Categories, combinators and derivations, and their compilation to integer tables."""
