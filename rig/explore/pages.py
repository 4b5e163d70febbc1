"""The two pages of `rig explore`: the map of the firmware, and old beside new."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rig.core.output import write_output
from rig.core.pictures import to_image
from rig.core.screen import Screen
from rig.explore.changes import Difference, Replayed
from rig.explore.exploration import Exploration
from rig.explore.screen_map import map_screens
from rig.report.html import template

MAP_PAGE, CHANGES_PAGE = "explore.html", "changes.html"

_WIDEST, _TALLEST = 256, 240  # of a screen on the map, in the page's pixels
_CHANGED = (255, 64, 80)


def write_map(path: Path, exploration: Exploration) -> None:
    game = exploration.station.game
    places = map_screens(exploration.cover.kinds, exploration.tours)
    page = template("explore.html").render(
        game=game.name,
        exploration=exploration,
        hunt=exploration.hunt,
        places=places,
        size=_shown_size(places[0].screen) if places else (0, 0),
        picture=_picture,
    )
    write_output(path, page)


def write_changes(path: Path, game: str, changed: Sequence[Replayed], *, accepted: bool) -> None:
    page = template("changes.html").render(
        game=game, changed=changed, accepted=accepted, picture=_picture, marked=_marked, size=_shown_size
    )
    write_output(path, page)


def _shown_size(screen: Screen) -> tuple[int, int]:
    scale = min(_WIDEST / screen.width, _TALLEST / screen.height)
    scale = int(scale) or scale  # whole pixels stay sharp
    return round(screen.width * scale), round(screen.height * scale)


def _picture(screen: Screen) -> str:
    file = io.BytesIO()
    to_image(screen).save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def _marked(difference: Difference) -> Screen | None:
    """The new screen, dimmed, with the pixels that have changed in red."""
    old, new = difference.old, difference.new
    if not (old and new) or (old.width, old.height) != (new.width, new.height):
        return None
    return Screen.from_rgb(np.where(old.differences(new)[..., None], np.array(_CHANGED, np.uint8), new.rgb() // 3))
