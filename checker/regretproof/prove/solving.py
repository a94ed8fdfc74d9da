"""All of the prover's talk with z3. What z3 counts as its work is charged to a budget."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

from ..base.budget import Budget
from ..kernel.formulas import Formula
from ..smt import Encoder, solver

LINEAR_RESOURCES = 1_500_000
# nlsat does not count its work on large resultants. The queries that it does answer take a small part of this.
NONLINEAR_SECONDS = 3
_WORK_OF_A_QUERY, _WORK_OF_A_CONTEXT, _WORK_OF_A_RESOURCE = 500, 5000, 0.4


class LinearSolver:
    """A growing list of formulas, in which each product of unknowns counts as one more unknown."""

    def __init__(self) -> None:
        import z3

        self._context = z3.Context()
        self._resources = 0
        self._run(
            "(set-option :ctrl_c false)"  # Or z3 takes Ctrl-C for itself, and only gives up the one query.
            "(set-option :produce-unsat-cores true)"
            f"(set-option :reproducible-resource-limit {LINEAR_RESOURCES})(set-logic QF_LRA)(push)"
        )
        self.clear()

    def _run(self, commands: str) -> str:
        import z3

        return str(z3.Z3_eval_smtlib2_string(self._context.ref(), commands)).strip()

    def clear(self) -> None:
        self._encoder = Encoder(linear=True)
        self._declared = self._asserted = 0
        self._run("(pop)(push)")

    def core(self, more: Sequence[Formula], budget: Budget) -> list[int] | None:
        """Add the formulas. If all so far contradict each other, the positions of some that do."""
        texts = self._encoder.encode(more)
        named = [f"(assert (! {text} :named f{number}))" for number, text in enumerate(texts, self._asserted)]
        self._asserted += len(texts)
        return self._check("".join(named), budget)

    def core_with(self, formula: Formula, budget: Budget) -> list[int] | None:
        """As `core`, with one more formula that is then forgotten."""
        (text,) = self._encoder.encode([formula])
        try:
            return self._check(f"(push)(assert {text})", budget)
        finally:
            self._run("(pop)")

    def _check(self, assertions: str, budget: Budget) -> list[int] | None:
        declarations = "".join(self._encoder.declarations[self._declared :])
        self._declared = len(self._encoder.declarations)
        answer, _, resources = self._run(f"{declarations}{assertions}(check-sat)(get-info :rlimit)").rstrip(")").split()
        used, self._resources = (int(resources) - self._resources) % 2**32, int(resources)
        if answer == "unsat":
            return sorted(int(name[1:]) for name in self._run("(get-unsat-core)").strip("()").split())
        budget.spend(_WORK_OF_A_QUERY + used * _WORK_OF_A_RESOURCE)
        return None


class Solvers:
    """The linear solvers of one file. Making one costs more than most queries, so each is lent again and again."""

    def __init__(self) -> None:
        self._idle: list[LinearSolver] = []

    @contextmanager
    def borrowed(self) -> Iterator[LinearSolver]:
        lent = self._idle.pop() if self._idle else LinearSolver()
        try:
            yield lent
        finally:
            lent.clear()
            self._idle.append(lent)


def seem_contradictory(formulas: Sequence[Formula], method: str, resources: int, budget: Budget) -> bool:
    """Whether this nonlinear solver says so, which proves nothing."""
    answer, used = _nonlinear_answer(Encoder(linear=False).script(formulas), method, resources)
    if answer != "unsat":
        budget.spend(_WORK_OF_A_CONTEXT + used * _WORK_OF_A_RESOURCE)
    return answer == "unsat"


@lru_cache(maxsize=1024)
def _nonlinear_answer(script: str, method: str, resources: int) -> tuple[str, int]:
    engine = solver(script, method, resources, NONLINEAR_SECONDS)
    answer = str(engine.check())
    return answer, resources if answer == "unknown" else getattr(engine.statistics(), "rlimit_count", 0)
