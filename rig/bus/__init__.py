"""Reads a panel's screens out of a logic analyser's capture of its bus."""
