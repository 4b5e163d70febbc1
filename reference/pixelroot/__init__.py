"""The snake of the PixelRoot32 engine's demo, on a 240x240 colour panel."""

from reference.pixelroot.snake import Snake

__all__ = ["Snake"]
