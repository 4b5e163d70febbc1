"""The snake of the browser tutorial, on a 400x400 canvas."""

from reference.canvas.snake import Snake

__all__ = ["Snake"]
