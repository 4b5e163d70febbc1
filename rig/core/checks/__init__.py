"""The ways in which a run can be wrong, one to a class."""

from rig.core.capture import Capture
from rig.core.checks.budgets import Budgets
from rig.core.checks.check import Check
from rig.core.checks.flicker import NoFlicker, NoNewFlicker
from rig.core.checks.frozen import NotFrozen
from rig.core.checks.pace import Pace
from rig.core.checks.picture import Picture
from rig.core.checks.rules import Rules
from rig.core.checks.screens import Screens
from rig.core.checks.waits import RecordedWaits, Waits
from rig.core.game import Game
from rig.core.measurements import Allowance
from rig.core.model import ModelTarget
from rig.core.target import Target
from rig.core.trace import Trace

__all__ = ["Check", "checks_for"]


def checks_for(game: Game, target: Target, reference: Target | None, start: Trace) -> list[Check]:
    """Those that apply, with the one whose failure says most first. The reference has been reset."""
    allow = game.limits.allow
    model = reference if isinstance(reference, ModelTarget) else None
    checks: list[Check] = [Screens()] if game.has_screen and reference else []
    if model and model.hooks.pauses_ms:
        checks.append(Waits(model))
    if isinstance(reference, Capture):
        checks.append(RecordedWaits())
        if reference.recorded_on.kind == target.origin.kind and Allowance.FLICKER not in allow:
            checks.append(NoNewFlicker(reference))
    if model and Allowance.FLICKER not in allow:
        checks.append(NoFlicker())
    if model and game.declared_tick_ms and Allowance.PACE not in allow:
        checks.append(Pace(game.declared_tick_ms, binding={**game.defaults, **start.settings} == game.defaults))
    if model and model.hooks.rules:
        checks.append(Rules(model, start.breaks))
    checks.append(Budgets(game.limits.budget, target.origin))
    return [*checks, NotFrozen(), Picture()] if game.has_screen and not reference else checks
