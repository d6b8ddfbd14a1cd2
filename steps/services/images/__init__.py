"""Covers from image models."""

from steps.services.images.painter import Painter

__all__ = ["Painter"]
