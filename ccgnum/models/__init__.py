"""The shipped weights, the recipe that builds them, and the model card."""
