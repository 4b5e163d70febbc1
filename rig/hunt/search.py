"""One worker's part of a hunt: game after game, each chosen by the seed alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from random import Random
from typing import Any

from rig.core.errors import CannotRun
from rig.core.game import Game
from rig.core.trace import Trace
from rig.hunt.players import Rota, any_seed, fits
from rig.hunt.runner import Going, Run, Runner, situations
from rig.project.games import Project
from rig.targets.bench import Bench

_VARIED = 0.25  # the share of games with other settings
_TRIES_TO_VARY = 10


def search(
    project: Project, bench: Bench, base: Trace, seed: str, games: int | None, going: Going
) -> Iterator[Run | str]:
    """Each run, and notes for the user. The first note is empty, and says that the target is open."""
    game, random = project.game, Random(seed)
    model = game.new_model(base.seed, base.settings) if game.model else None
    variations = {
        name: values for name, values in getattr(model, "variations", {}).items() if name not in base.settings
    }
    awaited, rota, played = set(situations(model)), Rota(game, base.seed, base.settings), set()
    with Runner(project, bench) as runner:
        yield ""
        for _ in islice(count(), games):
            if not going():
                return
            player = rota.next()
            start = plain = replace(base, seed=any_seed(game.seeds, random))
            if player in played and random.random() < _VARIED:
                start = _vary(game, plain, variations, random)
            try:
                run = runner.play(start, player, Random(random.random()), going, spot=awaited)
            except CannotRun as error:
                if start is plain:
                    raise
                variations = {}
                yield f"settings were not varied, as the target refused them: {error}"
                continue
            rota.charge(player, run.work)
            played.add(player)
            awaited -= run.reached
            yield run


def _vary(game: Game, start: Trace, variations: Mapping[str, Sequence[Any]], random: Random) -> Trace:
    for _ in range(_TRIES_TO_VARY):
        changes = {name: random.choice(values) for name, values in variations.items() if random.random() < 0.5}
        varied = replace(start, settings={**start.settings, **changes})
        if fits(game, varied):
            return varied
    return start
