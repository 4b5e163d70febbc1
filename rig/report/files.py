"""Keeps the page and the JUnit file true to the latest run, however that ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import click

from rig.core.errors import BadInput
from rig.core.output import write_output
from rig.core.text import printable
from rig.report.html import page_html
from rig.report.junit import junit_xml
from rig.report.results import JUNIT_NAME, PAGE_NAME, Outcome, Results, is_page


@dataclass(frozen=True)
class ReportFiles:
    page: Path | None
    junit: Path | None = None
    force: bool = False
    lcov: Path | None = None

    @classmethod
    def in_folder(cls, folder: Path) -> "ReportFiles":
        return cls(folder / PAGE_NAME, folder / JUNIT_NAME)

    def save(self, results: Results) -> bool:
        """Say whether all was written. A file that cannot be is a warning, as it must not change the exit status."""
        written = True
        for path, render in ((self.page, page_html), (self.junit, junit_xml), (self.lcov, _lcov)):
            try:
                if path:
                    write_output(path, render(results), force=self.force or is_page(path) or path == self.lcov)
            except BadInput as error:
                click.echo(printable(f"rig: warning: {error}; any file there is from an earlier run"), err=True)
                written = False
        return written

    def withdraw(self) -> None:
        """Replace an earlier run's verdicts now, so that they are not left to be read if this run is killed."""
        if self.page and is_page(self.page):
            self.save(Results.unfinished())

    @contextmanager
    def gathering(self, name: str) -> Iterator[Results]:
        """Results to add to, which are saved at the end. An error that ends the block is saved too, under `name`."""
        results = Results()
        self.withdraw()
        try:
            yield results
        except BaseException as error:
            results.outcomes.append(Outcome.of_error(name, error))
            raise
        finally:
            self.save(results)


def _lcov(results: Results) -> str:
    """Empty if nothing was measured, so that an earlier run's figures are not left to be read."""
    return results.coverage.lcov() if results.coverage else ""
