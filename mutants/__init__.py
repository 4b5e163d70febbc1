"""Puts faults into copies of the firmware, to show that the rig catches them. docs/mutants.md has the results."""
