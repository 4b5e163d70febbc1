from importlib import import_module
from pathlib import Path

import click

from rig.cli.options import EXISTING, Games, game_options, suite_out_option
from rig.core.errors import BadInput
from rig.link.ports import find_board, open_port
from rig.plugin.suite import fresh_report, run_suites
from rig.project.games import Project

_FLASHERS = {"avr": "rig.build.avrdude", "esp32": "rig.build.platformio"}


@click.command()
@click.argument("game", required=False)
@click.option(
    "--port", "ports", multiple=True, help="A port or URL; repeat it for more boards. Default: find the board."
)
@click.option("--camera", "cameras", multiple=True, metavar="DEVICE", help="Also read the glass; one for each board.")
@click.option("--firmware", type=EXISTING, help="A sketch folder to flash in place of the game's own.")
@click.option("--flash/--no-flash", default=True, help="With --no-flash, test what is on the board already.")
@click.option("--suite", "suites", type=EXISTING, multiple=True, help="Run these tests in place of the game's suite.")
@click.option("--coverage", is_flag=True, help="Run on the emulator, and write the firmware's line coverage.")
@game_options
@suite_out_option
def command(
    game: str | None,
    ports: tuple[str, ...],
    cameras: tuple[str, ...],
    firmware: Path | None,
    flash: bool,
    suites: tuple[Path, ...],
    coverage: bool,
    games: Games,
    out: Path,
) -> int:
    """Build a game's firmware, flash it to a connected board, and run its suite. A browser game runs in Chromium."""
    with fresh_report(out):
        return _flash_and_test(game, ports, cameras, firmware, flash, suites, coverage, games, out)


def _flash_and_test(
    game: str | None,
    ports: tuple[str, ...],
    cameras: tuple[str, ...],
    firmware: Path | None,
    flash: bool,
    suites: tuple[Path, ...],
    coverage: bool,
    games: Games,
    out: Path,
) -> int:
    if coverage and (ports or set(cameras) - {"simulated"}):
        raise BadInput("--coverage runs on the emulator, as a board does not tell what code it runs; leave out --port")
    if games.settings:
        raise BadInput("each trace of a suite has its own settings, so --set does not apply")
    project = games.named(game)
    config = project.config
    options = [f"--rig-game={config.name}", *(f"--rig-camera={camera}" for camera in cameras)]
    options += [f"--rig-{name[2:]}={value}" for name, value in zip(*[iter(project.options)] * 2, strict=True)]
    options += [f"--rig-firmware={firmware}"] if firmware else []
    options += ["--rig-coverage"] if coverage else []
    if config.board.family == "browser" and ports:
        raise BadInput(f"{config.name!r} runs in a browser, which has no port")
    if cameras and not (ports := _filmed_ports(project, ports, cameras)):
        click.echo("the camera is simulated, so the suite runs on an emulated board, and no port is touched")
    elif coverage:
        click.echo("for its coverage, the suite runs on an emulated board, and no port is touched")
    if config.board.family == "browser" or coverage or (cameras and not ports):
        return run_suites(suites or [config.suite], out, options)

    firmware, board = firmware or config.firmware, config.board
    for port in ports or [find_board(board.name)]:
        options.append(f"--rig-on={port}")
        open_port(port, board.name).close()  # says why a port is missing, forbidden or busy better than a flasher
        if flash:
            click.echo(f"building {firmware}, and flashing it to {port}")
            import_module(_FLASHERS[board.family]).flash(firmware, port, board, config.environment)
    return run_suites(suites or [config.suite], out, options)


def _filmed_ports(project: Project, ports: tuple[str, ...], cameras: tuple[str, ...]) -> tuple[str, ...]:
    """The boards that the cameras see, checked before any is flashed. With no port, a simulated one sees none."""
    from rig.targets.filmed import check_camera, is_simulated

    if len(cameras) != (len(ports) or 1):
        raise BadInput("give one camera for each board, in the same order")
    if not ports and project.config.board.family != "browser" and not is_simulated(cameras[0]):
        ports = (find_board(project.config.board.name),)
    for on, camera in zip(ports or ["emulator"], cameras, strict=True):
        check_camera(project, on, camera)
    return ports
