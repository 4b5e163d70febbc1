"""Turns what a user types for a build into firmware to run: a sketch, a binary, or a git revision."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from rig.build.cache import cached, find_tool, run_tool
from rig.core.errors import BadInput
from rig.project.config import Config
from rig.targets.bench import Bench

_SUBMODULE = "160000"  # its mode in a tree
_OFTEN_IGNORED = ("libraries", "../libraries", ".pio")  # which a build needs, though git may not hold them


class Build(NamedTuple):
    name: str  # as it was typed
    firmware: Path
    commit: str | None = None

    @property
    def bench(self) -> Bench:
        return Bench(firmware=self.firmware)

    @property
    def word(self) -> str:
        """What names it on a command line, even once a branch has moved on."""
        return self.commit[:12] if self.commit else self.name


def find_build(typed: str, config: Config) -> Build:
    """A revision stands for the firmware that rig.toml names, as it was. Its folder stands for that as it is."""
    path, commit = Path(typed), _commit(typed, config.folder)
    if path.exists() and commit:
        raise BadInput(f"{typed} is both a file and a git revision; write ./{typed} or {typed}~0")
    if path.exists():
        return Build(typed, config.firmware if path.resolve() == config.folder else path)
    if not commit:
        raise BadInput(f"{typed} is neither a sketch, a binary nor a git revision of {config.folder}")
    top = Path(_git(config.folder, "rev-parse", "--show-toplevel").strip()).resolve()
    now = config.firmware.resolve()
    if not now.is_relative_to(top):
        raise BadInput(f"the firmware {now} lies outside the repository {top}, so {typed} does not hold it")
    copy = cached("revisions", commit, lambda folder: _export(top, commit, folder / "tree")) / "tree"
    then = copy / now.relative_to(top)
    if not then.exists():
        raise BadInput(f"the revision {typed} has no {now.relative_to(top)}")
    _lend_libraries(*((now, then) if then.is_dir() else (now.parent, then.parent)))
    return Build(typed, then, commit)


def _commit(typed: str, folder: Path) -> str | None:
    command = ["git", "rev-parse", "--verify", "--quiet", "--end-of-options", f"{typed}^{{commit}}"]
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.strip()
    except (subprocess.CalledProcessError, FileNotFoundError):
        return None


def _export(repository: Path, commit: str, folder: Path) -> None:
    """Through an index of its own, so that the user's index and work tree stay as they are."""
    index = folder.with_name(f".{folder.name}.index")
    folder.mkdir(exist_ok=True)
    _git(repository, "-c", "core.sparseCheckout=false", "read-tree", commit, GIT_INDEX_FILE=str(index))
    _git(repository, "checkout-index", "--all", f"--prefix={folder}/", GIT_INDEX_FILE=str(index))
    index.unlink()
    for entry in _git(repository, "ls-tree", "-rz", commit).split("\0"):
        details, _, name = entry.partition("\t")
        if details.startswith(_SUBMODULE) and (repository / name / ".git").exists():
            _export(repository / name, details.split()[2], folder / name)


def _lend_libraries(now: Path, then: Path) -> None:
    """Where a revision lacks a folder of libraries, it builds with today's."""
    for name in _OFTEN_IGNORED:
        link, today = then / name, now / name
        if link.is_symlink() and not link.exists():
            link.unlink()
        if today.is_dir() and not link.exists():
            link.symlink_to(today.resolve())


def _git(folder: Path, *words: str, **env: str) -> str:
    return run_tool(find_tool("git", "git"), *words, failure="git failed", cwd=folder, env=env)
