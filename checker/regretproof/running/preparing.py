"""Play a file on whatever the user has, and keep the names that the data came with."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from ..base.errors import InputError
from ..data.inputs import Rounds
from ..data.rounds import read_rounds
from ..data.sources import SavedWitness
from ..data.tables import MOST_ROWS, Table
from ..exact.machine import MAX_N, Illegal, Machine, Stop
from ..exact.replay import replay
from ..exact.trace import Row
from ..exact.witness import Witness
from ..language import show_domain
from ..language.secrets import without_secrets
from ..language.system import Claim, Scope, Stage, System, Value
from ..sampling.reading import fixed_width
from .dealing import Dealer
from .playing import DataError, Run, has_many_runs, play, try_lemmas
from .regions import Region, check_comparator, described, holds
from .scopes import is_linear, playable_scope, playing_scope

if TYPE_CHECKING:
    from ..theory.hypotheses import HypothesisClass


@dataclass(frozen=True)
class Runner:
    """What the user asked for, with a method for each kind of data. `n` is for data that have no vector."""

    system: System
    theorem: str | None
    region: Region
    n: int | None
    seed: int | None
    on_round: Callable[[Row], None] | None
    progress: Callable[[str], None]

    def on_data(self, source: SavedWitness | Table) -> Run:
        try:
            return self._on_table(source) if isinstance(source, Table) else self._on_witness(source)
        except InputError as error:
            raise error if error.path else replace(error, path=source.path) from None

    def without_inputs(self, length: int) -> Run:
        """So many rounds of a file in which nobody chooses anything."""
        if chosen := [each.name for each in self._scope.inputs if each.stage is not Stage.DRAWN]:
            problem = f"This file reads `{chosen[0]}` in each round, so it needs a table or a witness."
            raise InputError(problem, self.system.path)
        if not 1 <= length <= MOST_ROWS:
            raise InputError(f"A run may have from 1 to {MOST_ROWS:,} rounds.")
        return self._play(self._witness(self.n, ({},) * length))

    def on_class(self, hypotheses: HypothesisClass, target: str, points: Sequence[str]) -> Run:
        """Each hypothesis is an expert, and the target labels the points. Target and points are given by name."""
        system, advice, label = self.system, self.system.roles.advice, self.system.roles.label
        if not advice or not label:
            raise InputError("only a file of `game advice` can be played on a class", system.path)
        if not points:
            raise InputError("give at least one point to ask about, as in --points 0,2,1")
        labels = hypotheses.rows[hypotheses.find_hypothesis(target)]
        values = {"0": Fraction(-1 if system.game and system.game.has_signs else 0), "1": Fraction(1)}

        @cache
        def round_at(name: str) -> Mapping[str, Value]:
            point = hypotheses.find_point(name)
            return {advice: tuple(values[row[point]] for row in hypotheses.rows), label: values[labels[point]]}

        run = self._play(self._witness(hypotheses.size, tuple(map(round_at, points))))
        return replace(run, names=tuple(map(hypotheses.name, range(hypotheses.size))), notes=hypotheses.notes)

    def _on_witness(self, saved: SavedWitness) -> Run:
        system, witness = self.system, saved.witness
        if self.region or self.n:
            raise InputError("A witness has its own n and its own set. Change them there.")
        if witness.n is None or witness.T is None:
            return try_lemmas(system, witness)
        if witness.set and not system.roles.comparator:
            raise InputError('This witness names a set, which only `game convex` has. Drop "set", or use another file.')
        if witness.n <= MAX_N:
            witness = replace(witness, params={**witness.named_params, **described(witness.set, witness.n)})
        theorem = self.theorem or _theorem_for(system, witness, saved.claim)
        witness = _with_parameters(system, theorem, witness)
        if any(each.over_runs and each.name == saved.claim for each in system.claims):
            drawn = {each.name for each in playing_scope(system, theorem).draws}  # A mean takes no notice of them.
            rounds = ({name: value for name, value in each.items() if name not in drawn} for each in witness.rounds)
            witness = replace(witness, rounds=tuple(rounds))
        # Without draws it stands for all its runs, unless a seed asks for one of them.
        all_runs = self.seed is None and has_many_runs(playing_scope(system, theorem), witness)
        run = replace(self, theorem=theorem)._play(witness, saved.path, all_runs=all_runs)
        return replace(run, found_for=saved.claim)

    def _on_table(self, table: Table) -> Run:
        rounds = read_rounds(table, self._scope)
        if self.n and rounds.names and self.n != len(rounds.names):
            raise InputError(f"The table has n = {len(rounds.names)}, not {self.n}. Drop -n.")
        witness, note = self._with_comparator(self._witness(len(rounds.names) or self.n, rounds.rounds), rounds)
        run = self._play(witness, table.path, rounds, f" Here {note}." if note else "")
        notes = (*rounds.notes, note) if note else rounds.notes
        meaning = "; ".join(filter(None, (rounds.meaning, run.meaning)))
        return replace(run, names=rounds.names or run.names, meaning=meaning, notes=notes)

    @property
    def _scope(self) -> Scope:
        return playing_scope(self.system, self.theorem)

    def _witness(self, n: int | None, rounds: tuple[Mapping[str, Value], ...]) -> Witness:
        n = n or fixed_width(playing_scope(self.system)) or 1
        return _with_parameters(self.system, self.theorem, Witness(n, len(rounds), described(self.region, n), rounds))

    def _play(
        self,
        witness: Witness,
        path: str | None = None,
        table: Rounds | None = None,
        aside: str = "",
        *,
        all_runs: bool = False,
    ) -> Run:
        """If the file does not allow the run, the error is placed in the `table` or at `path`, and ends in `aside`."""

        def on_round(row: Row) -> None:
            if self.on_round:
                self.on_round(row)
            self.progress(f"Round {row.round:,} of {witness.length:,}")

        examples, draws = table.examples if table else None, self._scope.draws
        lacks_draws = any(draw.name not in each for each in witness.rounds for draw in draws)
        dealer = Dealer(self.seed or 0, examples) if examples or (lacks_draws and not all_runs) else None
        try:
            return play(self.system, witness, self.theorem, dealer, on_round)
        except DataError as error:
            stop, number = error.args
        if not table or not number:
            raise InputError(_refusal(self.system, stop, number) + aside, path or self.system.path)
        for chosen in self._scope.inputs:
            if chosen.name == stop.name and chosen.name in table.columns and not chosen.chance:
                raise table.outside_domain(number - 1, chosen, stop.index or 0)
        remedy = "The file speaks only of runs that meet it. Use other parameters or data, or a file without it."
        raise table.table.error(number - 1, None, f"{stop}. {remedy}{aside}")

    def _with_comparator(self, witness: Witness, rounds: Rounds) -> tuple[Witness, str]:
        """The witness with a comparator, if the user has set none and the data suggest one, and a note on that."""
        name = self.system.roles.comparator
        if not name or name in witness.params or not (rounds.examples or is_linear(self._scope, witness)):
            return witness, ""
        from .hindsight import Point, best_point  # Only this needs NumPy.

        machine = Machine(playable_scope(self.system, self.theorem, {name}))

        def allows(point: Point) -> bool:
            try:
                machine.start(witness.n, witness.T, {**witness.params, name: point})
            except Stop as stop:
                return not isinstance(stop, Illegal) and holds(witness.params, point)
            return holds(witness.params, point)

        data = rounds.examples or [each[self.system.roles.gradient or ""] for each in witness.rounds]
        if found := best_point(data, witness.set, allows):
            note = f"{name} is {found[1]}; --set {name}=… chooses another"
            return replace(witness, params={**witness.params, name: found[0]}), note
        return witness, f"no best point was found to compare with; give --set {name}=…, or a set with --box or --ball"


def _refusal(system: System, stop: Illegal, round_number: int) -> str:
    where = f"In round {round_number}" if round_number else "At the start"
    entry = "" if stop.index is None else f" (index {stop.index + 1})"
    remedy = "Mend the data, or change the file so that it allows them."
    if not round_number and stop.name:
        setters = [c.name for c in system.claims if c.kind == "theorem" and stop.name in c.scope.settings]
        remedy = f"Give a value with --set {stop.name}=VALUE{f', or use --theorem {setters[0]}' if setters else ''}."
    return f"{where}, {stop}{entry}. {remedy}"


def _missing(system: System, scope: Scope, witness: Witness) -> list[str]:
    needed = without_secrets(system, scope, witness.params).parameters
    return [
        each.name for each in needed if each.fixed is None and not each.is_optional and each.name not in witness.params
    ]


def _tunings(system: System, witness: Witness) -> list[Claim]:
    """The claims under a theorem whose `with` computes all that the witness leaves out."""
    return [claim for claim in system.claims if claim.scope.has_game and not _missing(system, claim.scope, witness)]


def _theorem_for(system: System, witness: Witness, found_for: str | None) -> str | None:
    """A witness leaves out what a `with` computes, so it belongs to the theorem that has the `with`."""
    if not _missing(system, playing_scope(system, None), witness):
        return None
    fitting = _tunings(system, witness)
    fitting = [claim for claim in fitting if claim.name == found_for] or fitting
    if len({claim.scope.owner for claim in fitting}) > 1:
        fitting = [claim for claim in fitting if replay(claim, witness).outcome in ("refuted", "undefined")]
    return fitting[0].scope.owner if fitting else None


def _with_parameters(system: System, theorem: str | None, witness: Witness) -> Witness:
    """The witness with the values that the user has set, which outrank its own."""
    scope = playing_scope(system, theorem)
    if missing := _missing(system, scope, witness):
        first = next(each for each in scope.parameters if each.name == missing[0])
        value = "VALUE,VALUE,…" if first.is_vector else "VALUE"
        remedy = f"Add --set {first.name}={value}, in {show_domain(first.domain)}"
        if owners := list(dict.fromkeys(claim.scope.owner or "" for claim in _tunings(system, witness))):
            remedy += f", or let a theorem compute it with --theorem {owners[0]}"
        raise InputError(
            f"A run needs a value for {', '.join(f'`{name}`' for name in missing)}. {remedy}.", system.path
        )
    fixed = {each.name: each.fixed for each in scope.parameters if each.fixed is not None}
    for name, values in fixed.items():
        if isinstance(values, tuple) and len(values) != witness.n:
            raise InputError(
                f"`{name}` is set to {len(values)} values, but the data have n = {witness.n}.", system.path
            )
    witness = replace(witness, params={**witness.params, **fixed})
    check_comparator(system, witness)
    return witness
