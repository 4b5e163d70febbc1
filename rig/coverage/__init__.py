"""From addresses in a binary to lines of source, by its debug information alone."""

from rig.coverage.frames import Frame, frames_at
from rig.coverage.lines import Line, LineMap, NoLines, line_map
from rig.coverage.tally import Coverage

__all__ = ["Coverage", "Frame", "Line", "LineMap", "NoLines", "frames_at", "line_map"]
