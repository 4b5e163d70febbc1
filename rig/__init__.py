"""Tests small firmware with a display and buttons against a reference model, tick by tick."""
