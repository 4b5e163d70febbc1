"""The snake of the Arduino Uno tutorial, on a 128x64 OLED."""

from reference.uno.snake import Snake

__all__ = ["Snake"]
