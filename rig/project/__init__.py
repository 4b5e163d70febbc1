"""Finds a game by name, and reads the `rig.toml` that describes its hardware."""
