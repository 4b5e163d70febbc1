import re
from dataclasses import replace
from pathlib import Path

import click

from rig.cli.options import FOLDER, force_option
from rig.core import fields
from rig.core.errors import BadInput, CannotSee
from rig.core.output import write_output
from rig.core.pictures import ScreenFolder, load_png
from rig.core.screen import Screen
from rig.core.text import printable
from rig.core.trace import Trace
from rig.panels import PANELS, PanelSpec
from rig.project.games import Project, find_project, installed_games, named_project
from rig.recordings.source import Corners, first_screens, is_bus_capture, open_recording
from rig.report.progress import Progress

SOURCE = click.Path(exists=True, dir_okay=False, path_type=Path)
corners_option = click.option(
    "--corners", metavar="X,Y,…", help="Photo or video: the panel's outer corners, clockwise from top left."
)
channels_option = click.option(
    "--channels", metavar="LINE=NAME,…", help="Waveform: scl and sda, or clk, mosi, dc, cs and reset."
)
_ONLY_GAMES = "only the installed games' screens were looked for; for any other picture, give --corners or --like"


@click.command()
@click.argument("path", metavar="FILE", type=SOURCE)
@click.option("--out", type=FOLDER, required=True, help="Write 000001.png and so on here.")
@click.option("--panel", metavar="TYPE", help=f"One of {', '.join(PANELS)}. Default: ssd1306.")
@click.option(
    "--size", metavar="WxH", help="The glass, if it is not the usual size. A character LCD's is in characters."
)
@click.option("--turn", type=int, help="Waveform: 90, 180 or 270, if the picture lies turned clockwise on the glass.")
@click.option("--game", help="Take the panel, and screens to find it by, from this game or rig.toml.")
@corners_option
@click.option("--like", type=SOURCE, help="Photo or video: a screen that the panel shows, to find it by.")
@channels_option
@click.option("--address", metavar="HEX", help="Waveform: the panel's I2C address. Default: those usual for its type.")
@click.option("--column-offset", type=int, help="Waveform: the RAM column at the glass's left edge.")
@force_option
def command(
    path: Path,
    out: Path,
    panel: str | None,
    size: str | None,
    turn: int | None,
    game: str | None,
    corners: str | None,
    like: Path | None,
    channels: str | None,
    address: str | None,
    column_offset: int | None,
    force: bool,
) -> None:
    """Write each distinct screen of a photo, a video or a logic analyser's waveform (.sr, .vcd, .csv).

    Pixels that could not be read are grey.
    """
    if game and (panel or size or turn or address or column_offset is not None):
        raise click.UsageError("--game describes the panel, so it cannot go with other options that do")
    for given in filter(None, () if force else (path, like)):
        if given.resolve().parent == out.resolve() and given.stem.isdigit() and given.suffix == ".png":
            raise BadInput(f"{given} is in the way of the screens; choose another folder")
    if (turn or address or column_offset is not None) and not is_bus_capture(path):
        raise BadInput("--turn, --address and --column-offset are for a waveform, not for a photo or video")
    if like and is_bus_capture(path):
        raise BadInput("--like is for photos and videos, not for a waveform")
    hints = [load_png(like)] if like else []
    project = named_project(game) if game else None
    spec = project.config.panel if project else _panel(panel, size, turn, address, column_offset)
    if hints and not (size or game) and hints[0].width <= spec.width and hints[0].height <= spec.height:
        spec = replace(spec, width=hints[0].width, height=hints[0].height)
    where, lines = parse_corners(corners), parse_channels(channels)
    if not (hints or is_bus_capture(path)) and (project or not where):
        hints = _screens_of_games([project] if project else [find_project(name) for name in installed_games()], spec)

    folder = ScreenFolder(out, force=force)
    recording = open_recording(path, spec, corners=where, like=hints, channels=lines, guess_size=not (size or game))
    grey = rough = 0
    try:
        with folder, Progress() as progress:
            recording.progress = progress.screens
            for screen in recording:
                folder.save(f"{folder.count + 1:06}", screen)
                grey, rough = grey + (screen.unreadable is not None), rough + bool(screen.cell)
    except CannotSee as error:
        if not error.photo:
            raise
        photo = out / f"{path.stem}.camera.jpg"
        write_output(photo, error.photo)
        advice = "" if where or like or game else f"\n{_ONLY_GAMES}"
        raise CannotSee(f"{error}{advice}\nwhat the camera saw: {photo}") from None
    click.echo(printable(f"wrote {folder.count} screen{'s' * (folder.count != 1)} to {out}"))
    if grey:
        click.echo(f"  note: {grey} with pixels that could not be read, which are grey")
    if rough:
        click.echo(f"  note: {rough} read only to the cell: here and there a dark pixel may be of the wrong shade")
    for note in recording.notes:
        click.echo(f"  note: {printable(note)}")
    for warning in recording.warnings:
        click.echo(f"rig: warning: {printable(warning)}", err=True)


def parse_corners(text: str | None) -> Corners | None:
    if text is None:
        return None
    numbers = re.findall(r"[^\s,;()\[\]]+", text)
    if len(numbers) != 8 or not all(re.fullmatch(r"-?\d{1,6}(\.\d*)?", number) for number in numbers):
        raise BadInput(f"--corners takes eight numbers, x,y for each corner clockwise from top left, not {text!r}")
    return list(zip(map(float, numbers[::2]), map(float, numbers[1::2]), strict=True))


def parse_channels(text: str | None) -> dict[str, str]:
    pairs = [item.partition("=") for item in re.split("[,;]", text or "") if item.strip()]
    if not all(name for _, _, name in pairs):
        raise BadInput(f"--channels takes LINE=NAME pairs, as in scl=D0,sda=D1, not {text!r}")
    return fields.named((line, name) for line, _, name in pairs)


def _panel(
    kind: str | None, size: str | None, turn: int | None, address: str | None, column_offset: int | None
) -> PanelSpec:
    table: dict[str, object] = {"type": kind or "ssd1306", "turn": turn, "column_offset": column_offset}
    if size:
        found = re.fullmatch(r"(\d{1,9}) *x *(\d{1,9})", size.strip().lower())
        if not found:
            raise BadInput(f"--size is written as 128x32, not {size!r}")
        keys = ("columns", "rows") if fields.name(table["type"]) == "hd44780" else ("width", "height")
        table.update(zip(keys, map(int, found.groups()), strict=True))
    if address:
        if not re.fullmatch("(0x)?[0-9a-f]{1,2}", address.strip().lower()):
            raise BadInput(f"--address is written as 3C or 0x3C, not {address!r}")
        table.update(address=int(address, 16))
    return PanelSpec.parse(table)


def _screens_of_games(projects: list[Project], panel: PanelSpec) -> list[Screen]:
    """Lit pixels alone tell neither where the panel's edges are nor which way is up; a known game's screen does."""
    games = [project.game for project in projects if project.game.model]
    return [
        screen
        for game in games
        if game.size == (panel.width, panel.height)
        for screen in first_screens(game, Trace(game.name, 0, game.seeds[0]))
    ]
