"""Scoring against a gold treebank."""
