"""The search by cases. Every node is work for whoever checks the refutation, so the tree is kept small."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial

from gmpy2 import mpq

from ...base.budget import Budget
from ...kernel.arithmetic import Refutation
from ...kernel.formulas import Formula, Junction
from .cases import Case, Found, Literal, Problem, TooCoarse
from .choices import Choice, apart, by_bit, split
from .forcing import ForcedChoices, MetCase

_WORTH_OF_A_TERM = 0.3  # Of one that a Boolean's value takes away, where a settled relation is worth 1.


def refutation(formulas: Sequence[Formula], budget: Budget) -> Refutation | None:
    """None if the formulas can hold together, with each product of unknowns as one more unknown."""
    margin = mpq(1, 2**40)
    while True:
        problem = Problem(margin, budget)
        try:
            found = _refute({}, Case(problem, None, problem.part(Junction(True, tuple(formulas)))))
        except TooCoarse:
            margin *= margin
        else:
            return found.refutation if found else None


def _refute(witnesses: Mapping[Literal, MetCase], case: Case) -> Found | None:
    chain = ForcedChoices(case, witnesses)
    chain.settle()
    found = chain.found
    if not found and (choice := _best_choice(chain)):
        found = choice.refuted(partial(_refute, chain.witnesses))
    return chain.unwound(found) if found else None


def _best_choice(chain: ForcedChoices) -> Choice | None:
    """The one that gets furthest on both sides. None if the point meets every formula, and no Boolean is left."""
    case = chain.case
    broken = {each: None for group in case.open if not case.meets(group) for each in case.unsettled(group)}
    choices = [
        *(chain.choice(by_bit, bit) for bit in case.undecided()),
        *(chain.choice(split, literal) for literal in broken if not case.meets(literal)),
        *(chain.choice(apart, literal) for literal in case.unsigned() if not case.meets(literal)),
    ]
    conditional = case.conditional()

    def left(side: Case) -> float:
        terms = sum(len(side.poly(literal).terms) for literal in conditional)
        return len(side.open) - len(side.false) + _WORTH_OF_A_TERM * terms

    before = left(case)

    def progress(side: Case) -> float:
        return math.inf if side.refuted else 1 + max(0, before - left(side))

    return max(choices, key=lambda choice: progress(choice.side(True)) * progress(choice.side(False)), default=None)
