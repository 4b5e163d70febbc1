"""Writes one self-contained page for the results of a command."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from rig.core.output import write_output
from rig.core.target import VIEWS
from rig.core.text import printable
from rig.report.results import Outcome, Results, Run
from rig.report.timeline import INSTANT, Timeline

if TYPE_CHECKING:
    import jinja2

__all__ = ["Run", "Timeline", "write_report"]


def write_report(path: Path, runs: Iterable[Run]) -> None:
    """Write a page for the results of `Timeline.run`, failures first.

    Raises a RigError of status 2 if `path` cannot be written, or is a file that is not to be replaced, such as a trace.
    """
    write_output(path, page_html(Results([Outcome.of_run(run) for run in runs])))


def template(name: str) -> "jinja2.Template":
    """One of templates/, in which every value is escaped."""
    import jinja2  # slow to load, and most commands write no report

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    return templates.get_template(name)


def page_html(results: Results) -> str:
    articles = [article for outcome in results.outcomes for article in _articles(outcome)]
    return template("report.html").render(
        results=results,
        articles=sorted(articles, key=lambda article: not article["status"]),
        made=datetime.now().astimezone(),
        views={**VIEWS, "flicker": "the panel during the tick", INSTANT: "the panel when the test looked, in mid-draw"},
    )


def _articles(outcome: Outcome) -> list[Run]:
    """A test's runs, after its own outcome where they do not tell it."""
    runs = outcome.runs
    if runs and not outcome.skipped and any(run["status"] for run in runs) == bool(outcome.status):
        return runs
    own = {"name": outcome.name, "status": outcome.status, "verdict": outcome.word, "message": outcome.message}
    return [own, *runs]
