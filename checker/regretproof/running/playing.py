"""Play an algorithm on one run and assert every claim in every round: the engine of the `run` command."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..base.display import Displayable
from ..base.errors import InputError
from ..base.status import Status, gravest
from ..base.threads import one_at_a_time
from ..exact.machine import MAX_N, Illegal, Machine, Undecided, Undefined
from ..exact.numbers import Figure, Number, figure, figures
from ..exact.trace import Row, rows, trace
from ..exact.witness import Witness
from ..language import expression, find_claim
from ..language.secrets import without_secrets
from ..language.system import Assign, Choose, Claim, Scope, System
from ..language.trees import means, reads
from .all_runs import mean_rows
from .dealing import Dealer
from .referee import ClaimRun, Referee, assertion, comparison, stopped
from .scopes import is_linear, playing_scope, scope_for

_BULK_N, _BULK_ROUNDS = 8, 100  # A smaller run gains nothing from work in bulk.


class DataError(Exception):
    """The data break a domain or an assumption of the whole file. It is raised with the Illegal and its round."""


@dataclass(frozen=True)
class Halt:
    """The algorithm could not play `round`: it has no value there, or a limit was met."""

    round: int
    reason: str
    undefined: bool


@dataclass(frozen=True)
class Run(Displayable):
    """`rounds` were played. `values` has M and, where the game has them, best and regret; `totals` is L.

    A game without those has the file's scalar state in `values`. With `all_runs`, both are means over all runs.
    `theorem` is the one whose `with` applied. `halt_counts` says that the halt is a failure in its own right.

    `names` are those of the experts or coordinates. `meaning` says how losses or labels were read from a table, and
    `notes` what was left out of it. `found_for` is the claim that a saved witness names. `witness` has the draws
    that were sampled, with `seed`; that is None if nothing was.
    """

    system: System = field(repr=False, compare=False)
    witness: Witness = field(repr=False)
    n: int
    T: int
    rounds: int
    params: Mapping[str, Figure | tuple[Figure, ...]]
    values: Mapping[str, Figure]
    totals: tuple[Figure, ...]
    best_index: int | None
    claims: tuple[ClaimRun, ...]
    halt: Halt | None = None
    halt_counts: bool = False
    theorem: str | None = None
    all_runs: bool = False
    names: tuple[str, ...] = ()
    meaning: str = ""
    notes: tuple[str, ...] = ()
    found_for: str | None = None
    seed: int | None = None

    def __getitem__(self, name: str) -> ClaimRun:
        return {claim.name: claim for claim in self.claims}[name]

    @property
    def status(self) -> Status:
        statuses = [claim.status for claim in self.claims]
        if self.halt and self.halt_counts:
            statuses.append(Status.WRONG if self.halt.undefined else Status.OPEN)
        return gravest(statuses)

    @property
    def scope(self) -> Scope:
        """The one in which `witness` is played."""
        return scope_for(self.system, self.theorem, self.witness)

    @property
    def best_name(self) -> str | None:
        return None if self.best_index is None else self.names[self.best_index]

    @one_at_a_time
    def series(self, what: str) -> tuple[Figure | tuple[Figure, ...] | None, ...]:
        """A name or an expression for each round played: after the round or, if it exists only then, in it.

        No round was kept, so the run is played again.
        """
        if self.witness.n is None:
            raise InputError("This is a lemma's point, which has no rounds.")
        system, scope, symbol = self.system, self.scope, self.system.symbols.get(what)
        expr = symbol.meaning or symbol.reference if symbol else expression(system, what, in_round=True, mean=True)
        if reads(expr) & scope.absent:
            raise InputError(f"`{what}` depends on a secret. Give that a value in `params`.")
        of_a_round = {action.name for action in scope.round if isinstance(action, Choose | Assign)}
        is_during = bool(reads(expr) & of_a_round or means(expr))
        every_row = (mean_rows if self.all_runs else rows)(system, _machine_for(scope, self.witness), self.witness)
        played = (row for row in every_row if row.round and not row.stop)
        values = ((row.during if is_during else row.after)(what if symbol else expr) for row in played)
        return tuple(None if value is None else figures(value) for value in values)


@one_at_a_time
def play(
    system: System, witness: Witness, theorem: str | None, dealer: Dealer | None, on_round: Callable[[Row], None]
) -> Run:
    """`theorem` applies that theorem's `with`. `on_round` is given row 0 and then each round. No round is kept.

    A `dealer` completes the rounds. Without one, a witness that leaves out the draws stands for all its runs.
    """
    assert witness.n is not None and witness.T is not None
    scope = scope_for(system, theorem, witness)
    all_runs = dealer is None and has_many_runs(scope, witness)
    machine = _machine_for(scope, witness, _averaged(system) if dealer else None)
    referee = Referee(system, machine, all_runs=all_runs)
    last = halt = None
    for row in (dealer.rows if dealer else mean_rows if all_runs else rows)(system, machine, witness):
        if isinstance(row.stop, Illegal):
            raise DataError(row.stop, row.round)
        if row.stop and not row.round and theorem:
            # The playing scope leaves out the theorem's assumptions, and one of them may be what guards the start.
            own = find_claim(system, theorem).scope
            (start,) = trace(system, without_secrets(system, own, witness.params), replace(witness, rounds=()))
            if isinstance(start.stop, Illegal):
                referee.skip(own, str(start.stop))
        referee.observe(row, final=row.round == witness.length)
        if row.stop:
            halt = Halt(row.round, str(row.stop), isinstance(row.stop, Undefined))
        else:
            last = row
        on_round(row)
    rivals = system.roles.rival_totals
    totals = last.after(rivals) if last and rivals else None
    claims = referee.verdicts(last)
    # An undefined run says nothing if it may break an assumption: the theorem's, or one about an absent secret.
    outside = referee.unchecked(playing_scope(system, theorem)) or any(
        each.name == theorem and each.verdict == "skipped" for each in claims
    )
    is_verdict = halt is not None and any(each.undefined and each.round == halt.round for each in claims)
    scalars = [name for name in system.names("state") if not system.symbols[name].is_vector]
    noun = system.game.index if system.game else ""
    return Run(
        system=system,
        witness=replace(witness, rounds=tuple(dealer.rounds)) if dealer else witness,
        n=witness.n,
        T=witness.T,
        rounds=last.round if last else 0,
        params=_figures(last, system.names("param", "secret")),
        values=_figures(last, system.roles.scores or scalars),
        totals=tuple(map(figure, totals)) if isinstance(totals, tuple) else (),
        best_index=_best_index(totals) if isinstance(totals, tuple) and not all_runs else None,
        claims=claims,
        halt=halt,
        halt_counts=halt is not None and not is_verdict and not (halt.undefined and outside),
        theorem=theorem,
        all_runs=all_runs,
        names=tuple(f"{noun} {index + 1}" for index in range(min(witness.n, MAX_N))),
        meaning="gradients of linear losses" if is_linear(playing_scope(system, theorem), witness) else "",
        seed=dealer.seed if dealer and dealer.has_sampled else None,
    )


def has_many_runs(scope: Scope, witness: Witness) -> bool:
    names = [each.name for each in scope.draws]
    has_none = bool(names) and not any(name in inputs for inputs in witness.rounds for name in names)
    return bool(witness.runs) or has_none


def _machine_for(scope: Scope, witness: Witness, averaged: set[str] | None = None) -> Machine:
    is_long = (witness.n or 0) >= _BULK_N and len(witness.rounds) >= _BULK_ROUNDS
    return Machine(scope, bulk=is_long, averaged=averaged)


def _averaged(system: System) -> set[str]:
    """All that a step's `E` or an assumption reads. Other updates may be out of range on an unlikely outcome."""
    scopes = {each.scope for each in system.claims} | {playing_scope(system)}
    assumed = [each.formula for scope in scopes for each in scope.assumptions]
    steps = [mean for each in system.claims if each.kind == "step" for mean in means(each.formula)]
    return set().union(*map(reads, [*assumed, *steps]))


def _figures(row: Row | None, names: Iterable[str]) -> dict[str, Any]:
    values = {name: row.after(name) for name in names} if row else {}
    return {name: figures(value) for name, value in values.items() if value is not None}


def _best_index(totals: tuple[Number, ...]) -> int | None:
    try:
        return min(range(len(totals)), key=totals.__getitem__)
    except Undecided:
        return None


@one_at_a_time
def try_lemmas(system: System, witness: Witness) -> Run:
    """A witness without n and T is a point, at which every lemma that has a place for it is asserted."""
    claims = tuple(_at_point(system, claim, witness) for claim in system.claims)
    if all(claim.verdict == "skipped" for claim in claims):
        raise InputError(
            'This witness has only "params", and they fit the variables of no lemma. A run needs "n", "T" and "rounds".'
        )
    return Run(system, witness, 0, 0, 0, dict(witness.params), {}, (), None, claims)


def _at_point(system: System, claim: Claim, witness: Witness) -> ClaimRun:
    if claim.scope.has_game:
        return ClaimRun(claim, "skipped", reason="the witness has no rounds")
    (row,) = trace(system, claim.scope, witness)
    if isinstance(row.stop, Illegal):
        return ClaimRun(claim, "skipped", reason=str(row.stop))
    found = stopped(claim, 0, row.stop) if row.stop else assertion(claim, row)
    return replace(found or ClaimRun(claim, "held"), final=comparison(claim, row))
