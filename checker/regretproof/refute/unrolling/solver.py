"""Asking z3 for a failing run, size by size. Its answers are only proposals, and each is replayed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal

import z3
from gmpy2 import mpq

from ... import smt
from ...base.budget import Budget
from ...exact.numbers import Undecided, fraction
from ...language.system import Claim, Stage
from ...sampling.reading import calls_only, expressions, is_finite, reads_horizon
from ..engine import Engine, Task
from .functions import BUILT_INS
from .script import Term, around
from .unroller import Freedom, Unrolling

_TIGHTENINGS = 3
_EFFORT = 300_000  # On one question. A unit of z3's work is about one of ours.
_NLSAT_LINES = 120  # On longer scripts its count of work lags far behind the clock.
_MOST_VALUES = 600  # In one run.
_LONGEST_QUERY = 5.0  # Seconds. It only stands behind the counted limit.
_QUERY_WORK = 10_000  # Setting a question up.
_LINE_WORK, _NODE_WORK = 60, 10

Answer = Literal["none", "found", "open"]


class Z3(Engine):
    """It goes on where its last turn ended. What a question overdraws is taken from the next turn."""

    options, work = ("z3",), 2_000_000

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._alone = self.limits.engine == "z3"
        self._how = "by z3, over all real values"
        if any(each.stage is Stage.SET for each in task.scope.parameters):
            self._how += ", but of the sets only boxes, balls and the whole space"
        self._credit = self.limits.budget(0)
        self._answers: dict[tuple[Claim, int], list[Answer]] = {}
        self._unrollings: dict[tuple[int, int, int | None, Freedom], Unrolling] = {}

    def supports(self, claim: Claim) -> bool:
        return calls_only(BUILT_INS, claim)

    def search(self, claims: Sequence[Claim], budget: Budget) -> None:
        """The smallest runs first. With each n it stops once it has failed to settle two lengths."""
        self._credit.work += budget.work * (3 if self._alone else 1)
        longest = self.limits.longest(6 if self._alone else 3) if self.task.scope.has_game else 0
        widths = self.task.widths(4 if self._alone else 3)
        sizes = [(n, rounds) for n in widths for rounds in range(min(longest + 1, _MOST_VALUES // n))]
        for n, rounds in sorted(sizes, key=lambda size: size[0] + size[1]):
            self._unrollings.clear()
            for claim in claims:
                answers = self._answers.setdefault((claim, n), [])
                if len(answers) == rounds and answers.count("open") < 2 and self._is_news(claim, n, rounds):
                    self._credit.spend(0)
                    answers.append(self._settle(claim, n, rounds))
                    if set(answers) == {"none"}:
                        self.findings.coverage[claim].exhaust(self._how, n, rounds)

    def _is_news(self, claim: Claim, n: int, rounds: int) -> bool:
        """It is too slow to improve on what another engine has found."""
        found = self.findings.smallest.get(claim)
        if not found:
            return self.findings.room(claim, n) >= rounds
        return found.found_by == "z3" and self.findings.room(claim, n, found.outcome) >= rounds

    def _settle(self, claim: Claim, n: int, rounds: int) -> Answer:
        scope, needs_horizon = claim.scope, reads_horizon(expressions([claim]))
        freedoms = [Freedom.ALL]
        if needs_horizon or not all(map(is_finite, scope.inputs)):
            freedoms.append(Freedom.PARAMETERS)
        if not all(map(is_finite, scope.parameters)):
            freedoms.append(Freedom.NONE)
        for freedom in freedoms:
            horizon = None if needs_horizon and freedom is Freedom.ALL else max(rounds, self.task.sizes[n])
            try:
                if (key := (n, rounds, horizon, freedom)) not in self._unrollings:
                    self._unrollings[key] = Unrolling(scope, *key, self.limits.budget())
                    self._credit.work -= _NODE_WORK * self.task.nodes * n * (rounds + 1)
                answer = self._pursue(claim, self._unrollings[key].failing(claim))
            except Undecided:
                continue
            if answer == "found" or (answer == "none" and freedom is Freedom.ALL):
                return answer
        return "open"

    def _pursue(self, claim: Claim, question: Unrolling) -> Answer:
        for _ in range(1 + _TIGHTENINGS):
            value_of = self._ask(question.script.lines)
            if isinstance(value_of, str):
                return value_of
            if self.findings.offer(claim, question.witness(value_of), "z3"):
                return "found"
            if not question.script.tighten(value_of):
                break
        return "open"

    def _ask(self, lines: Sequence[str]) -> Callable[[Term], Fraction] | Literal["none", "open"]:
        """The two methods give up on different questions."""
        if lines[-1:] == ["(assert false)"]:
            return "none"
        efforts = {"nlsat": _EFFORT // 2} if len(lines) <= _NLSAT_LINES else {}
        for method, effort in (efforts | {"smt": _EFFORT * (4 if self._alone else 1)}).items():
            self._credit.spend(0)
            solver = smt.solver("\n".join(lines), method, effort)
            solver.set(timeout=math.ceil(1000 * min(_LONGEST_QUERY, self._credit.seconds)) or 1)
            verdict = solver.check()
            spent = sum(count for name, count in solver.statistics() if name == "rlimit count")
            self._credit.work -= _QUERY_WORK + _LINE_WORK * len(lines) + spent
            if verdict == z3.sat:
                return _Model(solver.model(), lines, solver.ctx)
            if verdict == z3.unsat:
                return "none"
        return "open"


class _Model:
    """The value of any term in z3's answer. An algebraic number is rounded, which the replay will judge."""

    def __init__(self, model: Any, lines: Sequence[str], context: Any) -> None:
        self._model, self._context = model, context
        self._definitions = "\n".join(line for line in lines if not line.startswith("(assert"))

    def __call__(self, term: Term) -> Fraction:
        if term.value is not None:
            return around(term.value)[0]
        if term.text.startswith("v"):
            expr = (z3.Bool if term.boolean else z3.Real)(term.text, self._context)
        else:
            text = f"{self._definitions}(assert (= {term.text} {term.text}))"
            expr = z3.parse_smt2_string(text, ctx=self._context)[0].arg(0)
        value = self._model.eval(expr, model_completion=True)
        if term.boolean:
            return Fraction(z3.is_true(value))
        if z3.is_algebraic_value(value):
            value = value.approx(30)
        return fraction(mpq(value.as_string())) if z3.is_rational_value(value) else Fraction(0)
