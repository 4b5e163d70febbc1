"""Reads a panel's screens out of a logic analyser's waveform of its bus."""
