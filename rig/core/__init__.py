"""Traces, screens, captures and the one comparer. Imports nothing else from the rig."""
