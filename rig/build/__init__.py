"""Builds firmware, and flashes it: one toolchain per module."""
