"""Checking one file: a quick search, the prover, the reasons for what is still open, and last a long search."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ..base.budget import Budget
from ..base.threads import one_at_a_time
from ..language.syntax import Logic
from ..language.system import Claim, System
from ..refute.allowed import allowed_run, has_an_adversary
from ..refute.counterexamples import find_counterexamples
from ..refute.limits import Limits
from ..smt import Encoder
from .cautions import ruled_out
from .options import CheckOptions
from .results import ClaimResult, FileResult, InCoq, Verdict
from .selection import asked_for, with_supports, worth_a_long_search
from .verdicts import TAKEN_ON_TRUST, Evidence, decide

if TYPE_CHECKING:
    from ..coq.export import Export
    from ..prove.attempts import Prover
    from ..theory.claims import ClassFinding

PROVING_SHARE = 0.7
_EXPORTED = (Verdict.PROVED, Verdict.CONDITIONAL)


@one_at_a_time
def check_system(
    system: System,
    options: CheckOptions | None = None,
    progress: Callable[[str], object] | None = None,
    early: Callable[[FileResult], object] | None = None,
) -> FileResult:
    """The verdict on every claim. If there is to be a long search, `early` is first given the verdicts so far."""
    check = _Check(system, options or CheckOptions(), progress or (lambda _: None))
    check.glance()
    check.prove()
    check.try_classes()
    # What is meant to be false will most likely fall to the long search, and then it needs no reason.
    check.find_causes(refute=False)
    check.export()
    result = check.result()
    if not check.options.quick and (wanted := worth_a_long_search(result)):
        if early:
            early(replace(result, searching=wanted))
        check.search_long(wanted)
    check.find_causes(refute=True)
    return check.result()


class _Check:
    """The evidence on one file, as it grows."""

    def __init__(self, system: System, options: CheckOptions, say: Callable[[str], object]) -> None:
        self.system, self.options, self.say = system, options, say
        self.asked = asked_for(system, options.only)
        if any(claim.hints for claim in system.claims):
            from ..prove.hints import check_hints

            check_hints(system)
        self.start = time.monotonic()
        deadline = self.start + options.timeout
        self.limits = Limits(options.min_n, options.max_n, options.max_rounds, options.engine, deadline)
        usable = (claim for claim in system.claims if claim in self.asked or not claim.refute)
        self.gathered = {claim.name: Evidence(claim) for claim in usable if not claim.about_classes}
        self.prover: Prover | None = None
        self.of_classes: dict[str, ClaimResult] = {}
        self.exported: Export | None = None

    def glance(self) -> None:
        self.say("looking for small counterexamples")
        self._search(list(self.gathered.values()), thorough=False)

    def prove(self) -> None:
        standing = [each for each in self.gathered.values() if not each.witness]
        if not any(each.claim in self.asked for each in standing):
            return
        from ..prove.attempts import Prover
        from .causes import cannot_follow

        false = [each.claim for each in self.gathered.values() if each.witness]
        news = "".join(f"{claim.kind} {claim.name} fails; " for claim in false if not claim.refute)
        self.say(f"{news}proving")
        # These come first, so that a slow proof cannot use up their time.
        runs = {
            scope: allowed_run(scope, self.limits) for scope in dict.fromkeys(each.claim.scope for each in standing)
        }
        prover = self.prover = Prover(
            self.system,
            self.start + PROVING_SHARE * self.options.timeout,
            only=[claim.name for claim in self.asked] if self.options.only else None,
            false=[claim.name for claim in false],
            cannot_follow=partial(cannot_follow, self.system, self.limits),
            memory=self.options.memory,
        )
        attempts = prover.attempts(seek_causes=not self.options.first_cause_only)
        scopes = dict.fromkeys(attempt.claim.scope for attempt in attempts.values())
        empty = {scope: prover.no_run(scope) for scope in scopes if not runs[scope]}
        excluded = {scope: ruled_out(prover, scope, run, self.limits) for scope in scopes if (run := runs[scope])}
        for name, attempt in attempts.items():
            each, claim = self.gathered[name], attempt.claim
            each.attempt, each.ruled_out = attempt, excluded.get(claim.scope, ())
            each.run, each.no_run = runs[claim.scope], empty.get(claim.scope)
            if each.run and claim.kind == "theorem" and isinstance(claim.formula, Logic) and claim.premise:
                each.never = None if allowed_run(claim.scope, self.limits, claim.formula.left) else prover.never(claim)
            if each.run and attempt.theorem and not has_an_adversary(claim, self.limits):
                each.run = None

    def try_classes(self) -> None:
        for claim, found in _about_classes(self.asked, self.limits.deadline):
            self.of_classes[claim.name] = _class_result(self.system, claim, found)

    def find_causes(self, *, refute: bool) -> None:
        for each in self.gathered.values():
            if self.prover and each.claim.refute == refute and each.is_stuck:
                from .causes import find_cause

                find_cause(each, self.gathered, self.prover, self.limits)
                if self.options.first_cause_only:
                    return

    def export(self) -> None:
        if not self.options.coq:
            return
        from ..coq.export import export
        from ..coq.running import confirmed

        began = time.monotonic()
        claims = [each.claim for each in self._shown(self._decided()) if each.verdict in _EXPORTED]
        write = partial(export, self.system, self.prover.outcomes if self.prover else {})
        self.say("checking with Coq" if self.options.coq == "run" else "writing for Coq")
        self.exported = confirmed(write, claims, self.options.timeout) if self.options.coq == "run" else write(claims)
        # Coq has a clock of its own, so that asking for it changes no verdict.
        self.limits = replace(self.limits, deadline=self.limits.deadline + time.monotonic() - began)

    def _with_coq(self, result: ClaimResult) -> ClaimResult:
        if not self.exported or result.verdict not in _EXPORTED:
            return result
        if result.name in self.exported.left_out:
            return replace(result, coq=InCoq.LEFT_OUT, coq_reason=self.exported.left_out[result.name])
        return replace(result, coq=InCoq.ACCEPTED if self.options.coq == "run" else InCoq.EXPORTED)

    def search_long(self, names: Sequence[str]) -> None:
        self.say(f"searching further for a counterexample to {', '.join(names)}")
        self._search([self.gathered[name] for name in names], thorough=True)

    def _decided(self) -> dict[str, ClaimResult]:
        false = [name for name, each in self.gathered.items() if each.witness]
        return {name: decide(self.system, each, false) for name, each in self.gathered.items()} | self.of_classes

    def _shown(self, results: dict[str, ClaimResult]) -> list[ClaimResult]:
        shown = with_supports(self.asked, results)
        return [results[claim.name] for claim in self.system.claims if claim.name in shown]

    def result(self) -> FileResult:
        results = self._decided()
        in_order = tuple(map(self._with_coq, self._shown(results)))
        timed_out = self.limits.expired or any(each.timed_out for each in results.values())
        leaves = _leaves(self.prover) if self.prover and self.options.keep_leaves else []
        coq = self.exported.text if self.exported and self.exported.rests_on else None
        return FileResult(self.system.path, self.system, in_order, timed_out=timed_out, leaves=tuple(leaves), coq=coq)

    def _search(self, wanted: Sequence[Evidence], *, thorough: bool) -> None:
        claims = [each.claim for each in wanted]
        findings = find_counterexamples(self.system, claims, self.limits, thorough=thorough) if wanted else {}
        for each in wanted:
            each.finding, each.searched_long = findings[each.claim.name], thorough


def _about_classes(asked: Sequence[Claim], deadline: float) -> Iterator[tuple[Claim, ClassFinding]]:
    """One slow claim must leave time for those below it."""
    claims = [claim for claim in asked if claim.about_classes]
    for claim in claims:
        from ..theory.claims import check_class_claim

        share = 1 if claim is claims[-1] else 1 / 2
        yield claim, check_class_claim(claim, Budget(deadline=deadline).portion(math.inf, share))


def _class_result(system: System, claim: Claim, found: ClassFinding) -> ClaimResult:
    is_granted = claim.granted and found.outcome in (Verdict.CHECKED, Verdict.UNPROVED)
    return ClaimResult(
        claim,
        Verdict.GRANTED if is_granted else Verdict(found.outcome),
        witness=found.witness,
        hypotheses=found.hypotheses,
        found_by="classes" if found.witness else None,
        reason=TAKEN_ON_TRUST if is_granted else found.reason,
        searched=found.searched,
        timed_out=found.timed_out,
        system=system,
    )


def _leaves(prover: Prover) -> list[tuple[str, str]]:
    """Each distinct leaf, under the name of the first claim that needs it. Each should be `unsat`."""
    names = {
        leaf: claim.name for claim in reversed(prover.claims) for part in prover.leaves(claim) for leaf in part.leaves
    }
    scripts = {Encoder(linear=True).script(leaf): name for leaf, name in names.items()}
    return [(name, f"(set-logic QF_LRA)\n{script}\n(check-sat)\n") for script, name in scripts.items()]
