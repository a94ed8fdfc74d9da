"""The order of work on a file: proofs for its open theorems, then repairs of false ones, then tunings."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from ..checking.claims import check_system
from ..checking.options import CheckOptions
from ..checking.results import FileResult, Verdict
from ..data.arguments import Params, Source, load
from ..language import expand, find_claim, show
from ..language.syntax import CLAIM_KINDS
from ..language.system import Claim, System
from ..prove.attempts import prove_system
from ..refute.counterexamples import find_counterexamples
from ..refute.limits import Limits
from ..sampling.float_eval import BUILT_INS
from ..sampling.reading import calls_only
from .advice import Advice, Suggestion
from .closing import bound_text
from .draft import Draft, Target, proof
from .dynamics import Dynamics, Route
from .interruption import Overdue, sympy_until
from .lines import end_of, fresh, site
from .routes import derive, for_proof, for_repair
from .samples import Samples
from .symbolic import Inexpressible
from .tuning import in_domain, tunings

ROUTES_TRIED = 4
_LEAST_CHECK_SECONDS = 1.0
_LATE = "The time ran out. Raise --timeout, or name this theorem alone."


def suggest(
    source: Source,
    params: Params | None = None,
    *,
    theorem: str | None = None,
    timeout: float = 60.0,
    progress: Callable[[str], None] = lambda _: None,
) -> Advice:
    """Suggestions for every theorem of a file, or for one. `timeout` bounds the guessing, and again the final check."""
    system = load(source, params)
    goals = [claim for claim in system.claims if claim.kind == "theorem" and claim.scope.has_game]
    if theorem is not None:
        if (chosen := find_claim(system, theorem)) not in goals:
            raise InputError(f"`{theorem}` is no theorem about an algorithm. Name one that is.", system.path)
        goals = [chosen]
    if not goals:
        example = "theorem bound: regret <= ln(n) / eta + eta * T"
        raise InputError(
            f"The file has no theorem about an algorithm. State a bound, such as `{example}`.", system.path
        )
    return _Session(system, timeout, progress).advise([goal.name for goal in goals])


class _Session:
    def __init__(self, system: System, timeout: float, progress: Callable[[str], None]) -> None:
        self.draft = Draft(system, system)
        self.timeout, self.progress = timeout, progress
        self.deadline = time.monotonic() + timeout
        self.suggestions: list[Suggestion] = []
        self.notes: dict[str, str] = {}
        self._open, self._stale = self.draft.names, True
        self._checked: FileResult | None = None

    def advise(self, goals: Sequence[str]) -> Advice:
        for name in goals:
            if self._claim(name).granted:
                self.notes[name] = "Remove `grant` to have a proof looked for."
            elif not self._claim(name).refute and name in self._still_open():
                self._in_time(self._find_proof, name)
        for name in goals:
            if self._claim(name).refute or name in self._still_open():
                self._in_time(self._find_repair, name)
        for name in [*goals, *(each.theorem for each in self.suggestions if each.kind == "repair")]:
            if name not in self._still_open():
                self._in_time(self._find_tuning, name)
        return self._confirmed()

    def _in_time(self, find: Callable[[str], None], name: str) -> None:
        if time.monotonic() >= self.deadline:
            self.notes.setdefault(name, _LATE)
            return
        try:
            with sympy_until(self.deadline), np.errstate(all="ignore"):
                find(name)
        except Overdue:
            self.notes[name] = _LATE
        except (Inexpressible, InputError):
            self._give_up(
                name, "Its algebra led to terms that the language cannot hold. State an invariant to start from."
            )

    def _claim(self, name: str) -> Claim:
        return find_claim(self.draft.system, name)

    def _still_open(self) -> set[str]:
        """The claims that are not proved. New lines may have settled more than the theorem they were for."""
        if self._stale:
            self.progress("proving what is there")
            false = {claim.name for claim in self.draft.system.claims if claim.refute}
            attempts = prove_system(self.draft.system, deadline=self.deadline, only=self._open, false=false)
            self._open -= {name for name, attempt in attempts.items() if attempt.proved}
            self._stale = False
        return self._open

    def _check(self, seconds: float | None = None) -> FileResult:
        """The verdicts of the draft. By default it may take half of the time that is left for guessing."""
        if self._checked is None or self._checked.system is not self.draft.system:
            self.progress("checking the file")
            if seconds is None:
                seconds = (self.deadline - time.monotonic()) / 2
            self._checked = check_system(self.draft.system, CheckOptions(timeout=max(seconds, _LEAST_CHECK_SECONDS)))
        return self._checked

    def _confirmed(self) -> Advice:
        """Withdraw whatever a plain check of the whole file does not call proved, and check again without it."""
        if self._checked and self._checked.timed_out:
            self._checked = None
        deadline = time.monotonic() + self.timeout
        result = self._check(self.timeout)
        while doubted := [each for each in self.suggestions if result[each.theorem].verdict is not Verdict.PROVED]:
            for each in doubted:
                verdict = result[each.theorem].verdict
                self.notes[each.about] = f"A {each.kind} was found, but a check of the file called it {verdict}."
            self.suggestions = [each for each in self.suggestions if each not in doubted]
            kept = (insertion for each in self.suggestions for insertion in each.insertions)
            self.draft = replace(self.draft, insertions=()).adding(kept)
            result = self._check(deadline - time.monotonic())
        notes = [(each.name, self.notes[each.name]) for each in result.claims if each.name in self.notes]
        unsettled = tuple(note for note in notes if note[1] == _LATE or result[note[0]].verdict is not Verdict.PROVED)
        return Advice(tuple(self.suggestions), unsettled, result)

    def _runs(self, name: str) -> Dynamics | None:
        if not calls_only(BUILT_INS, self._claim(name)):
            self._give_up(name, "It speaks of a mean, and suggest guesses only from single runs.")
            return None
        samples = Samples(self._claim(name))
        if samples.rounds.size and time.monotonic() < self.deadline:
            return Dynamics(self.draft.system, self._claim(name), samples)
        self._give_up(name, "Random play found no run that meets its assumptions, so there was nothing to go by.")
        return None

    def _give_up(self, name: str, reason: str) -> None:
        late = time.monotonic() >= self.deadline
        self.notes[name] = _LATE if late else reason

    def _accept(self, blank: Suggestion, target: Target, routes: Iterable[Route]) -> bool:
        """Try the routes in turn, and add the first that the kernel proves."""
        self.progress(f"looking for a {blank.kind} of {blank.about}")
        for route in itertools.islice(routes, ROUTES_TRIED):
            if time.monotonic() < self.deadline and (added := proof(self.draft, target, route.lines, self.deadline)):
                self.draft = self.draft.adding(added)
                self.suggestions.append(replace(blank, insertions=added))
                self.notes.pop(blank.about, None)
                return True
        return False

    def _known(self, claims: Iterable[Claim]) -> tuple[Claim, ...]:
        return tuple(claim for claim in claims if claim.name not in self._open and not claim.refute)

    def _find_proof(self, name: str) -> None:
        limits = Limits(deadline=self.deadline)
        if find_counterexamples(self.draft.system, [self._claim(name)], limits, thorough=False)[name].witness:
            return
        runs = self._runs(name)
        if runs is None:
            return
        routes = derive(runs)
        anchor, claims = self._anchor(name), self.draft.system.claims
        known = self._known(claims[: claims.index(self._claim(anchor))])
        target = Target(name, site(self.draft.original, name, anchor), known)
        if self._accept(Suggestion("proof", name, name, ()), target, for_proof(runs, routes)):
            self._open.discard(name)
            self._stale = any(not self._claim(each).refute for each in self._open)
        elif routes:
            self._give_up(name, "Its update has a potential, but the kernel could not get from there to this bound.")
        else:
            self._give_up(name, "No potential was found in its update. State an invariant, and try again.")

    def _anchor(self, name: str) -> str:
        """The first open claim in the stretch of claims that leads up to a theorem. It may need the new lines too."""
        anchor, statements = name, self.draft.original.statements
        for each in reversed(statements[: statements.index(find_claim(self.draft.original, name).statement)]):
            if each.keyword not in CLAIM_KINDS[:-1] or each.theorem:
                break
            if each.name in self._open and not each.refute:
                anchor = each.name
        return anchor

    def _new_theorem(self, name: str, formula: str, conditions: Iterable[str]) -> Target:
        name, known = fresh(name, self.draft.names), self._known(self.draft.system.claims)
        return Target(name, end_of(self.draft.original), known, f"theorem {name}: {formula}", tuple(conditions))

    def _conditions(self, name: str) -> list[str]:
        return [
            f"assume {show(each.value)}" if each.keyword == "assume" else f"with {each.name} = {show(each.value)}"
            for each in self._claim(name).scope.conditions
            if each.theorem == name and each.value
        ]

    def _find_repair(self, name: str) -> None:
        verdict = (self._checked or self._check())[name].verdict
        runs = self._runs(name) if verdict in (Verdict.REFUTED, Verdict.UNDEFINED) else None
        if runs is None:
            return
        routes = derive(runs)
        if verdict is Verdict.UNDEFINED and (guards := list(self._guards(runs))):
            formula = runs.text(runs.symbol(runs.goal.formula))
            target = self._new_theorem(f"{name}_repaired", formula, dict.fromkeys(guards + self._conditions(name)))
            tried = itertools.chain([Route(())], for_proof(runs, routes))
            if self._accept(Suggestion("repair", name, target.name, ()), target, tried):
                return
        for route in itertools.islice(for_repair(runs, routes), ROUTES_TRIED):
            formula = bound_text(runs, route.subject, route.ceiling)
            if stated := self._stating(runs, route):
                self.notes[name] = f"Its potential gives {formula}, which is the theorem {stated}."
                return
            target = self._new_theorem(f"{name}_repaired", formula, self._conditions(name))
            if self._accept(Suggestion("repair", name, target.name, ()), target, [route]):
                return
        self._give_up(name, "No true bound of the same kind was found.")

    def _guards(self, runs: Dynamics) -> Iterator[str]:
        """The assumptions that keep each `with` of the goal inside its parameter's domain."""
        assert runs.system.scope
        domains = {each.name: each.domain for each in runs.system.scope.parameters}
        for each in runs.scope.conditions:
            if each.keyword == "with" and each.value:
                yield from in_domain(runs, runs.term(expand(runs.system, each.value)), domains[each.name])

    def _stating(self, runs: Dynamics, route: Route) -> str | None:
        """A proved theorem of the file that already has the route's bound."""
        for claim in self._known(runs.system.claims):
            sides = runs.sides(claim) if claim.kind == "theorem" and claim.scope is runs.scope else None
            if sides and runs.same(sides[1] - sides[0], route.ceiling - route.subject):
                return claim.name
        return None

    def _find_tuning(self, name: str) -> None:
        statements = self.draft.system.statements
        tuned = {each.name for each in statements if each.keyword == "with" and each.theorem not in self._open}
        free = {each.name for each in self._claim(name).scope.parameters if each.fixed is None} - tuned
        if not free or self._claim(name).scope.settings:
            return
        runs = self._runs(name)
        if runs is None:
            return
        for tuning in tunings(runs, free):
            conditions = dict.fromkeys((*self._conditions(name), *tuning.conditions))
            target = self._new_theorem(f"{name}_tuned", tuning.formula, conditions)
            self._accept(Suggestion("tuning", name, target.name, ()), target, [Route(tuning.lines)])
