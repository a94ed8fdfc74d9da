"""A run as a table of exact values. Its columns follow the schedule's stages and the game's roles.

The terminal, the page's stepper, LaTeX, the CSV trace and `play` all show these rounds.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

from ..exact.machine import Stop
from ..exact.numbers import Quantity, quantity
from ..exact.trace import Row, Sides, trace
from ..exact.witness import Witness
from ..language import expand, sets
from ..language.building import times
from ..language.syntax import ONE, Binary, Call, Compare, Cond, Expr, First, Mean, Name, Reduce
from ..language.system import Assign, Choose, Claim, Scope, Stage, System
from ..language.trees import distinct_nodes, reads, walk

if TYPE_CHECKING:
    from ..running.playing import Run

WHOLE_RUN, _FIRST_ROUNDS, _LAST_ROUNDS = 12, 3, 5
_MOST_CELLS_TO_PLAY_AGAIN = 20_000

Watched = str | Expr  # A name, or an expression as the file would write it.


@dataclass(frozen=True)
class ClaimInRound:
    """`holds` is None where the claim has no value, and `problem` says why. It is `idle` while its premise is false."""

    claim: Claim
    holds: bool | None
    sides: Sides | None = None
    idle: bool = False
    problem: str = ""


@dataclass(frozen=True)
class Round:
    """Round 0 is the start. A value that does not exist is None. `stop` says why the round could not be finished.

    `chance` is that of the round's draws coming out as they did, given all before them.
    """

    number: int
    during: Mapping[Watched, Quantity | None]
    after: Mapping[Watched, Quantity | None]
    claims: tuple[ClaimInRound, ...] = ()
    stop: str = ""
    chance: Quantity | None = None


@dataclass(frozen=True)
class RunTable:
    """`setting` has n if it matters, T, the set and the parameters, with those of a `with`. `rounds` may have gaps."""

    system: System
    witness: Witness
    setting: Mapping[str, Quantity]
    rounds: tuple[Round, ...]

    def of_claims(self) -> dict[Claim, tuple[ClaimInRound, ...]]:
        """How each claim fares from round to round."""
        return {column[0].claim: column for column in zip(*(each.claims for each in self.rounds), strict=True)}


def has_indices(system: System) -> bool:
    """Whether n plays any part in the file."""
    if any(each.is_vector for each in system.symbols.values()):
        return True
    about_runs = [each for each in system.claims if each.scope.has_game]
    scopes = filter(None, {system.scope, *(each.scope for each in about_runs)})
    exprs = [*(each.formula for each in about_runs), *(expr for scope in scopes for expr in scope.expressions())]
    return any(isinstance(node, Reduce | First) or node == Name("n") for node in distinct_nodes(exprs))


def round_means(system: System, claim: Claim) -> list[Expr]:
    """Each `E` and `P` of a step, as it was written."""
    if not claim.has_mean or claim.over_runs or not claim.statement.value:
        return []
    calls = (node for node in walk(claim.statement.value) if isinstance(node, Call))
    return list(dict.fromkeys(call for call in calls if isinstance(expand(system, call), Mean)))


def played_names(system: System) -> list[str]:
    """What comes about in a round, in that order: the inputs, the move as it is reported, and its cost."""
    assert system.scope
    names = []
    for action in system.scope.round:
        if isinstance(action, Choose | Assign) and action.stage not in (Stage.TOTAL, Stage.UPDATE):
            reported = system.roles.played if action.stage is Stage.MOVE else None
            names.append(reported or action.name)
    return list(dict.fromkeys(filter(None, [*names, system.roles.cost])))


def lasting_names(system: System) -> list[str]:
    """What a round leaves behind: the file's state, its abbreviations about that state, and the game's score."""
    assert system.scope
    state = set(system.scope.state)
    lasting = {"n", "T", *state, *(each.name for each in system.scope.parameters)}
    meanings = {
        each.name: reads(each.meaning) for each in system.symbols.values() if each.meaning and not each.built_in
    }
    abbreviations = [name for name, keys in meanings.items() if keys <= lasting and keys & state]
    return [*system.names("state"), *abbreviations, *filter(None, [system.roles.rival_totals]), *system.roles.scores]


def passing_names(table: RunTable) -> list[str]:
    """The file's abbreviations that the table's claims speak of, and that no round leaves behind."""
    system, lasting = table.system, lasting_names(table.system)
    own = (name for name in system.names("let") if not system.symbols[name].built_in)
    return [name for name in own if name in table.rounds[0].during and name not in lasting]


def heading(system: System, name: str) -> str:
    """The game's word for a name, unless the file uses that word for something else."""
    word = system.game.headings.get(name, name) if system.game else name
    return name if word in system.symbols and not system.symbols[word].built_in else word


def noun(system: System, name: str) -> str:
    """What the game calls an input or the move, and otherwise the name itself."""
    game = system.game
    assert game
    return game.move.noun if game.move and name == game.move.name else heading(system, name)


def vote_sides(system: System) -> tuple[Expr, ...]:
    """The two sides of a move that is written as one comparison."""
    verb = system.game and system.game.verb
    move = next((each.value for each in system.statements if each.keyword == verb), None)
    return move.operands if isinstance(move, Compare) and len(move.ops) == 1 else ()


def watched_by_default(system: System, claims: Sequence[Claim]) -> list[Watched]:
    """All that a view of a run may show, with the names that these claims speak of."""
    means = [mean for claim in claims for mean in round_means(system, claim)]
    spoken = [key.removesuffix("'") for claim in claims for key in reads(claim.statement.value or claim.formula)]
    return list(dict.fromkeys([*played_names(system), *lasting_names(system), *spoken, *means, *vote_sides(system)]))


def record(row: Row, during: Iterable[Watched], after: Iterable[Watched], claims: Iterable[Claim]) -> Round:
    def expanded(what: Watched) -> Watched:
        return what if isinstance(what, str) else expand(row.system, what)

    return Round(
        row.round,
        {what: row.during(expanded(what)) for what in during},
        {what: row.after(expanded(what)) for what in after},
        tuple(_claim_in_round(row, claim) for claim in claims),
        str(row.stop or ""),
        chance_of_draws(row),
    )


def chance_of_draws(row: Row) -> Quantity | None:
    product: Expr = ONE
    for draw in row.machine.scope.draws:
        assert draw.chance
        if draw.is_vector:
            drawn = Reduce("sum", times(draw.reference, draw.chance))
            product = times(product, Binary("/", drawn, Reduce("sum", draw.chance)))
        else:
            product = times(product, Cond(draw.reference, draw.chance, Binary("-", ONE, draw.chance)))
    return row.during(product) if row.machine.scope.draws else None


def _claim_in_round(row: Row, claim: Claim) -> ClaimInRound:
    if claim.over_runs or (frame := row.frame(claim)) is None:
        return ClaimInRound(claim, None)
    sides = row.sides(claim)
    try:
        holds = row.machine.holds(claim.formula, frame)
    except (Stop, KeyError) as stop:
        return ClaimInRound(claim, None, sides, problem=str(stop))
    if sides or not holds or claim.premise is None:
        return ClaimInRound(claim, holds, sides)
    premise = row.machine.value(claim.premise, frame)
    return ClaimInRound(claim, holds, idle=not (any(premise) if isinstance(premise, tuple) else premise))


def tabulate(
    system: System,
    scope: Scope,
    witness: Witness,
    claims: Sequence[Claim] = (),
    *,
    also: Sequence[Expr] = (),
    up_to: int | None = None,
    whole: bool = False,
) -> RunTable:
    """Unless `whole`, a long run keeps only its first rounds and those that lead `up_to` a round, or to its end."""
    watched = [*watched_by_default(system, claims), *also] if scope.has_game else []
    rows = trace(system, scope, witness)
    if not whole and len(witness.rounds) > WHOLE_RUN:
        rows = _both_ends(rows, len(witness.rounds) if up_to is None else up_to)
    rounds = tuple(record(row, watched, watched, claims) for row in rows)
    return RunTable(system, witness, setting(system, scope, witness), rounds)


def _both_ends(rows: Iterable[Row], last: int) -> Iterator[Row]:
    for row in rows:
        if row.round <= _FIRST_ROUNDS or row.round > last - _LAST_ROUNDS or row.stop:
            yield row
        if row.round >= max(last, _FIRST_ROUNDS):
            return


def setting(system: System, scope: Scope, witness: Witness) -> dict[str, Quantity]:
    given = {"n": witness.n if has_indices(system) else None, "T": witness.T, **witness.params}
    if scope.has_game and system.names("set"):
        given.setdefault(sets.KIND.name, Fraction(0))
    values = {name: quantity(value) for name, value in given.items() if value is not None}
    for end, action in enumerate(scope.setup, 1):
        if isinstance(action, Assign) and action.name in scope.settings:
            # Stop before the check of its domain, which may be the very thing that fails.
            start = next(trace(system, replace(scope, setup=scope.setup[:end], state=()), witness))
            if (value := start.after(action.name)) is not None:
                values[action.name] = value
    return values


def table_of_run(run: Run) -> RunTable | None:
    """A short run in full, and a longer one up to where it went wrong, if that is soon.

    Its claim is the violated one that the witness was found for, or else one that was violated unexpectedly.
    """
    violated = [each for each in run.claims if each.verdict == "violated" and each.claim.scope.has_game]
    telling = [each for each in violated if each.name == run.found_for] or [each for each in violated if each.status]
    shown = min(telling, key=lambda each: each.claim.kind != "theorem", default=None)
    trouble = shown or run.halt
    last = trouble.round if trouble else None
    is_soon = last is not None and last * run.n <= _MOST_CELLS_TO_PLAY_AGAIN
    if run.all_runs or not run.witness.rounds or (len(run.witness.rounds) > WHOLE_RUN and not is_soon):
        return None
    return tabulate(run.system, run.scope, run.witness, [shown.claim] if shown else [], up_to=last)
