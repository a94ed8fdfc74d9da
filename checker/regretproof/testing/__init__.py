"""Hold your own Python learner to a `.proof` file.

from regretproof.testing import check_learner

def test_my_hedge():
    check_learner(MyHedge, "exponential_weights")
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from ..base.errors import InputError
from ..data.arguments import Params, Source, load, whole
from ..exact.witness import Witness
from ..language import fix
from ..refute.limits import Limits
from ..refute.run_sampler import RunSampler
from ..refute.shrink import shrink_while
from ..running.regions import Extent, region
from ..worst_case import worst_case
from .departure import Departure
from .player import PROJECT, Player
from .trial import Trial

__all__ = ["Departure", "Report", "check_learner"]

_SHORT, _WORST, _REACTIVE, _SHRINKING_ROUNDS = 24, 8, 300, 6000  # rounds
_WORST_N, _WORST_WORK = 5, 500_000


@dataclass(frozen=True)
class Report:
    """What a learner passed. `near_ties` counts the moves that differed by no more than rounding could explain.

    `runs` leaves out those that had no other move.
    """

    runs: int
    rounds: int
    longest: int
    near_ties: int


def check_learner(
    make: Callable[..., Any],
    source: Source,
    params: Params | None = None,
    *,
    theorem: str | None = None,
    n: int | Iterable[int] = range(1, 9),
    max_rounds: int = 10_000,
    examples: int = 100,
    tolerance: float = 1e-9,
    bounds_only: bool = False,
    box: Extent | None = None,
    ball: Extent | None = None,
    number: Callable[[Any], Any] = float,
    vector: Callable[[list[Any]], Any] = list,
) -> Report:
    """Play a learner against the file's algorithm and theorems. Raise Departure, with a minimal run, if it strays.

    `make` builds a fresh learner, and is passed whichever of `n`, `T` and the file's parameters it names. The learner
    has `play()` and `update(loss)` in the game `experts`, and otherwise `predict(x)` and `update(y)` or `update(x, y)`.
    In `convex` it has `update(grad)`, and in `bandit` `update(arm, loss)`. It is handed values made by `number` and
    `vector`. The set is `box` or `ball`; or it is varied, if `make` takes the function `project`; or else it is all.

    Parameters that `params` leaves open are varied, and `theorem` applies that theorem's `with`. Each probability may
    be off by `tolerance`. With `bounds_only`, the learner may move as it likes so long as the theorems hold.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line rather than this function
    if not callable(make):
        raise InputError("Each run needs a fresh learner. Pass its class, or a function that makes one.")
    sizes = sorted(whole("n", size) for size in (n if isinstance(n, Iterable) else [n]))
    max_rounds, examples = whole("max_rounds", max_rounds), whole("examples", examples)
    if not sizes or sizes[0] < 1 or max_rounds < 1 or examples < 1:
        raise InputError("n, max_rounds and examples must be whole numbers from 1 up.")
    if not 0 <= tolerance < 1:
        raise InputError(f"tolerance must lie in [0, 1), not {tolerance}.")
    system = load(source, params)
    chosen = region(system, box, ball)
    if any(isinstance(end, tuple) for end in chosen.values()):
        raise InputError("The runs differ in n, so a box has one number for each end, and a ball one for its centre.")
    is_varied = not chosen and PROJECT in inspect.signature(make).parameters
    new_player = partial(Player, make, number=number, vector=vector)
    trial = Trial(system, theorem, new_player, tolerance, bounds_only, None if is_varied else chosen)
    if bounds_only and not trial.bounds:
        raise InputError(
            "bounds_only would test nothing, since no theorem applies to a single run. "
            "Add one, or pass `theorem` for a `with`.",
            system.path,
        )
    for run, reactive in _runs(trial, sizes, max_rounds, examples):
        if found := trial.play(run, reactive):
            raise _smallest(trial, found, sizes)
    if not trial.runs:
        raise InputError(
            "Nothing was tested, since no run was found that the file allows. "
            "Give `params` and `n` that meet its assumptions.",
            system.path,
        )
    return Report(trial.runs, trial.rounds, trial.longest, trial.near_ties)


def _runs(trial: Trial, sizes: Sequence[int], max_rounds: int, examples: int) -> Iterator[tuple[Witness, bool]]:
    """Each with whether its outcomes are picked after the learner's move. It reads the trial's count as it goes."""
    sampler, before, seen = RunSampler(trial.proposing_scope), -1, set[str]()
    while before < trial.runs < examples:
        before, count = trial.runs, math.ceil((examples - trial.runs) / len(sizes))
        for n in sizes:
            runs = {repr(run): run for run in sampler.varied(n, min(_SHORT, max_rounds), count)}
            yield from ((run, False) for key, run in runs.items() if key not in seen)
            seen.update(runs)

    def drifting(rounds: int, count: int) -> Iterator[list[Witness]]:
        """For the fewest indices, but more than one if that is allowed."""
        found = (sampler.drifting(n, min(rounds, max_rounds)) for n in sorted(sizes, key=lambda n: n == 1))
        return islice(filter(None, found), count)

    yield from ((run, False) for runs in drifting(_WORST, 3) for run in _nearest_to_bound(trial, runs[0]))
    yield from ((run, False) for runs in drifting(max_rounds, 1) for run in runs)
    yield from ((runs[-1], True) for runs in drifting(_REACTIVE, 2))


def _nearest_to_bound(trial: Trial, setting: Witness) -> Iterator[Witness]:
    assert setting.n and setting.T
    if not trial.bounds or setting.n > _WORST_N:
        return
    with suppress(InputError):  # The search does not take every file.
        system, name = fix(trial.system, trial.on_the_set(setting).params), trial.bounds[0].name
        table = worst_case(system, theorem=name, n=setting.n, T=setting.T, work=_WORST_WORK, prove=False, jobs=1)
        yield from (replace(setting, rounds=cell.witness.rounds) for cell in table.cells if cell.witness)


def _smallest(trial: Trial, found: Departure, sizes: Sequence[int]) -> Departure:
    last_round = trial.rounds + max(_SHRINKING_ROUNDS, 8 * len(found.witness.rounds))

    def failing(candidate: Witness) -> Witness | None:
        nonlocal found
        if candidate.n not in sizes or trial.rounds > last_round or (departure := trial.play(candidate)) is None:
            return None
        found = departure
        return departure.witness

    shrink_while(found.witness, failing, Limits(min_n=sizes[0]))
    return found
