"""Logical forms, composed along derivations."""
