"""Bridges to other tools. Each needs an optional extra."""
