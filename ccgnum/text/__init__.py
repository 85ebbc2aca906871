"""From raw text to sentences, tokens and word features."""
