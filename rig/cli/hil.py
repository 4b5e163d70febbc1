from importlib import import_module
from pathlib import Path

import click

from rig.cli.options import EXISTING, Games, game_options, suite_out_option
from rig.core.errors import BadInput
from rig.link.ports import find_board, open_port
from rig.plugin.suite import fresh_report, run_suites
from rig.project.config import Config
from rig.project.games import Project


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
        if coverage and (ports or set(cameras) - {"simulated"}):
            raise BadInput(
                "--coverage runs on the emulator, as a board does not tell what code it runs; leave out --port"
            )
        if games.settings:
            raise BadInput("each trace of a suite has its own settings, so --set does not apply")
        project = games.named(game)
        config = project.config
        ports = _choose_ports(project, ports, cameras, coverage)
        for port in ports:
            open_port(port, config.board.name).close()  # says why a port is missing or busy better than a flasher
            if flash:
                _flash(firmware or config.firmware, port, config)

        options = [f"--rig-game={config.name}", *(f"--rig-camera={camera}" for camera in cameras)]
        options += [f"--rig-{name[2:]}={value}" for name, value in zip(*[iter(project.options)] * 2, strict=True)]
        options += [f"--rig-firmware={firmware}"] if firmware else []
        options += ["--rig-coverage"] if coverage else []
        options += [f"--rig-on={port}" for port in ports]
        return run_suites(suites or [config.suite], out, options)


def _choose_ports(
    project: Project, ports: tuple[str, ...], cameras: tuple[str, ...], coverage: bool
) -> tuple[str, ...]:
    """Those of the boards to test. There are none if the suite is to run with no hardware."""
    board = project.config.board
    if board.family.is_page and ports:
        raise BadInput(f"{project.config.name!r} runs in a browser, which has no port")
    if cameras:
        if not (ports := _filmed_ports(project, ports, cameras)):
            click.echo("the camera is simulated, so the suite runs on an emulated board, and no port is touched")
        return ports
    if coverage:
        click.echo("for its coverage, the suite runs on an emulated board, and no port is touched")
    return () if coverage or board.family.is_page else ports or (find_board(board.name),)


def _flash(firmware: Path, port: str, config: Config) -> None:
    assert config.board.family.flasher, "every board with a port has one"
    click.echo(f"building {firmware}, and flashing it to {port}")
    import_module(config.board.family.flasher).flash(firmware, port, config.board, config.environment)


def _filmed_ports(project: Project, ports: tuple[str, ...], cameras: tuple[str, ...]) -> tuple[str, ...]:
    """The boards that the cameras see, checked before any is flashed. With no port, a simulated one sees none."""
    from rig.targets.filmed import check_camera, is_simulated

    if len(cameras) != (len(ports) or 1):
        raise BadInput("give one camera for each board, in the same order")
    if not ports and not project.config.board.family.is_page and not is_simulated(cameras[0]):
        ports = (find_board(project.config.board.name),)
    for on, camera in zip(ports or ["emulator"], cameras, strict=True):
        check_camera(project, on, camera)
    return ports
