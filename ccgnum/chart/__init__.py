"""Search over the compiled grammar."""
