"""The review and repair loop."""
