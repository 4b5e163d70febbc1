"""Writes a suite from what a search finds, draws a map of the firmware, and shows what a change did to the suite."""
