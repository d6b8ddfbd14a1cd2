"""The ways to turn a brief into a draft."""
