import pytest

from mutants.mechanical import candidates
from mutants.mutant import Mutant, games, mutants_of
from mutants.table import write_section
from mutants.trial import Outcome, try_mutant
from rig.core.errors import BadInput, RigError
from rig.project.games import find_project


def outcome_of(name):
    [outcome] = try_mutant("uno", next(mutant for mutant in mutants_of("uno") if mutant.name == name))
    return outcome


@pytest.mark.parametrize("game", games())
def test_every_mutant_still_applies(game):
    mutants = mutants_of(game)
    assert len({mutant.name for mutant in mutants}) == len(mutants) >= (30 if game == "uno" else 10)
    for mutant in mutants:
        source = (find_project(game).config.folder / mutant.file).read_text(encoding="utf-8")
        assert mutant.changed(source) != source, mutant.name


def test_a_mutant_that_no_longer_applies_is_named():
    with pytest.raises(BadInput, match="stale no longer applies"):
        Mutant("stale", "rules", "uno.ino", "a", "b").changed("a a")


@pytest.mark.parametrize(("name", "view", "ticks"), [("reversal-allowed", "dump", 31), ("picture-mirrored", "bus", 0)])
def test_a_mutant_is_caught_and_shrunk(name, view, ticks):
    outcome = outcome_of(name)
    assert outcome.suite and outcome.hunt and outcome.is_proof and outcome.port == f"mismatch {view}"
    assert (outcome.finding.signature.subject, outcome.finding.trace.ticks) == (view, ticks)


def test_a_mutant_that_does_not_build_is_not_counted_as_caught():
    with pytest.raises(RigError):
        list(try_mutant("uno", Mutant("typo", "rules", "uno.ino", "void loop()", "void loop(")))


def test_mechanical_mutation_changes_only_code_in_functions():
    source = "int a = 1;\nvoid f() {\n  if (a < b) return;  // a < b\n}\nint c = 2;\n"
    assert [mutant.new for mutant in candidates("x.ino", source)] == ["  if (a <= b) return;"]


def test_the_table_replaces_only_its_own_section_and_shows_a_survivor(tmp_path):
    page = tmp_path / "mutants.md"
    page.write_text("# Mutants\n\n## Results: uno\n\nstale\n\n## Results: canvas\n\nkept\n")
    survivor = Outcome(Mutant("sly", "rules", "uno.ino", "a", "b"))
    write_section(page, "uno", [survivor])
    text = page.read_text()
    assert "0 of the 1" in text and "survived" in text and "kept" in text and "stale" not in text
    assert not survivor.is_as_expected
