"""Runs a web page in real Chromium, on a virtual clock, and reads its canvas."""

from rig.targets.browser.target import open_emulator

__all__ = ["open_emulator"]
