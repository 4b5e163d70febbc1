"""Videos and waveforms: screens that were seen with no link to the device, and so with no tick numbers."""

from rig.recordings.replay import replay_recording
from rig.recordings.source import is_recording

__all__ = ["is_recording", "replay_recording"]
