"""Layers with hand-written backprop, and their optimiser."""
