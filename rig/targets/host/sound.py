"""What a host build plays: kept as a WAV file, and held to the sounds that the sketch announces."""

import wave
from collections.abc import Collection, Iterable
from pathlib import Path

from rig.core.output import open_output

SOON_MS = 250  # an announced sound must begin within this; the deepest usual queue holds about 200 ms


class Sound:
    """One run's."""

    def __init__(self, wav: Path | None, sounds: Collection[str]) -> None:
        self._wav, self._sounds = wav, sounds
        self._format: tuple[int, int, int] | None = None  # channels, bytes in a sample, frames a second
        self._samples = bytearray()
        self._has_played = self._heard = self._heard_since_tick = False
        self._awaited: tuple[str, int] | None = None  # the first event that no sound has followed, and its time

    def set_format(self, channels: int, sample_bytes: int, rate: int) -> None:
        self._format = channels, sample_bytes, rate

    def play(self, samples: bytes, *, audible: bool) -> None:
        self._samples += samples
        if audible:
            self._has_played = self._heard = self._heard_since_tick = True
            self._awaited = None

    def end_tick(self) -> None:
        """Sound from before a tick cannot stand for an event on it."""
        self._heard, self._heard_since_tick = self._heard_since_tick, False

    def announce(self, events: Iterable[str], clock_ms: int) -> None:
        """Without a list of sounds, any event calls for one until the sketch has played anything on its I2S."""
        for event in events:
            wanted = event in self._sounds if self._sounds else self._format and not self._has_played
            if wanted and not self._heard and not self._awaited:
                self._awaited = event, clock_ms

    def overdue(self, clock_ms: int, *, ending: bool) -> str | None:
        """What is wrong, if an event has waited too long for its sound."""
        if not self._awaited or clock_ms - self._awaited[1] < SOON_MS:
            return None
        if self._sounds:
            return f"the sketch announced the sound {self._awaited[0]!r}, and I2S was silent for the next {SOON_MS} ms"
        if not ending:
            return None
        return (
            f"the sketch set up I2S and announced {self._awaited[0]!r}, but never played anything. "
            "If only other events are sounds, list those as `sounds` in rig.toml"
        )

    def notes(self) -> list[str]:
        if not self._wav:
            return []
        return [f"the sound is in {self._wav}" if self._samples else "the sketch sent no sound to I2S"]

    def save(self) -> None:
        if self._wav and self._format and self._samples:
            with open_output(self._wav) as file, wave.open(file, "wb") as writer:
                writer.setparams((*self._format, 0, "NONE", ""))
                writer.writeframes(self._samples)
