"""Writes one self-contained page for the runs of one or many traces."""

from collections.abc import Iterable
from pathlib import Path

from rig.core.target import VIEWS
from rig.core.text import printable
from rig.report.timeline import Run, Timeline

__all__ = ["Run", "Timeline", "write_report"]


def write_report(path: Path, runs: Iterable[Run]) -> None:
    """Write the results of `Timeline.run`, failures first."""
    import jinja2  # slow to load, and most commands write no report

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    page = templates.get_template("report.html").render(
        runs=sorted(runs, key=lambda run: not run["status"]), views=VIEWS
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8")
