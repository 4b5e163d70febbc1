"""Boards and their chips, as records. docs/architecture.md shows how to add one."""

from rig.boards.board import Board, Bootloader, Bus
from rig.boards.catalogue import BOARDS

__all__ = ["BOARDS", "Board", "Bootloader", "Bus"]
