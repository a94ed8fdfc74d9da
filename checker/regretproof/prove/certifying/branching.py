"""The search by cases. Every node is work for whoever checks the refutation, so the tree is kept small.

Whatever is forced is settled before the search branches, so that no branch has to show it again. A choice on which a
refutation turns out not to depend is left out of it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from gmpy2 import mpq

from ...base.budget import Budget
from ...kernel.arithmetic import Apart, Bit, Refutation, Split
from ...kernel.formulas import Formula, Junction, compare
from ...kernel.terms import Atom, Sort
from .cases import Case, Found, Group, Literal, Part, Problem, TooCoarse


def refutation(formulas: Sequence[Formula], budget: Budget) -> Refutation | None:
    """None if the formulas can hold together, with each product of unknowns as one more unknown."""
    margin = mpq(1, 2**40)
    while True:
        problem = Problem(margin, budget)
        try:
            found = _refute(Case(problem, None, problem.part(Junction(True, tuple(formulas)))))
        except TooCoarse:
            margin *= margin
        else:
            return found.refutation if found else None


class _Choice:
    """Two sides that cover a case, and the node that joins their refutations, which itself `needs` some choices."""

    def __init__(
        self,
        case: Case,
        node: Callable[[Refutation, Refutation], Refutation],
        side: Callable[[bool], Case],
        needs: int = 0,
    ) -> None:
        self._node, self._needs, self._own = node, needs, case.choice * 2
        self._make_side = side
        self._sides: dict[bool, Case] = {}
        self.found: dict[bool, Found] = {}

    def side(self, first: bool) -> Case:
        if first not in self._sides:
            self._sides[first] = self._make_side(first)
        return self._sides[first]

    def refuted(self, refute: Callable[[Case], Found | None]) -> Found | None:
        whole = None
        for first in (True, False):
            found = refute(self.side(first))
            if not found:
                return None
            if whole := self.closing(first, found):
                break
        return whole

    def closing(self, first: bool, found: Found) -> Found | None:
        """Take the refutation of one side. Gives that of the whole case, if there is one now."""
        if not found.choices & self._own:
            return found
        self.found[first] = found
        if len(self.found) < 2:
            return None
        one, other = self.found[True], self.found[False]
        choices = (one.choices | other.choices | self._needs) & ~self._own
        return Found(self._node(one.refutation, other.refutation), choices)


def _split(case: Case, literal: Literal) -> _Choice:
    node = partial(Split, literal.relation)
    return _Choice(case, node, lambda holds: case.supposing(literal if holds else literal.negation))


def _apart(case: Case, literal: Literal) -> _Choice:
    def side(above: bool) -> Case:
        return case.supposing(case.problem.part(compare(literal.relation.poly, ">" if above else "<")))

    return _Choice(case, partial(Apart, literal.relation.poly), side, case.known[literal])


def _bit(case: Case, bit: Atom) -> _Choice:
    return _Choice(case, partial(Bit, bit), partial(case.deciding, bit))


def _refute(case: Case) -> Found | None:
    forcing = _Forcing(case)
    found = forcing.settle()
    if not found and (choice := _best_choice(forcing.case)):
        found = choice.refuted(_refute)
    return forcing.unwound(found) if found else None


class _Forcing:
    """A chain of choices, each with one side that is quickly refuted. `case` is where the other sides lead."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._chain: list[tuple[_Choice, bool]] = []
        self._found = case.refuted

    def settle(self) -> Found | None:
        """Go on until the case is refuted or nothing more is forced."""
        length = None
        while not self._found and length != len(self._chain):
            length = len(self._chain)
            for _ in self._pass():
                if self._found:
                    break
        return self._found

    def _pass(self) -> Iterator[None]:
        for literal in _disequalities(self.case):
            self._try(_apart(self.case, literal), (True, False), lambda side: side.refuted)
            yield
        length = len(self._chain)
        for group in list(self.case.open):
            possible = 0
            for part in group.parts:
                if group not in self.case.open or possible > 1:
                    break
                for literal in list(_unsettled(self.case, part)):
                    if literal not in self.case.false and (literal.bits or not self.case.meets(literal)):
                        self._try(_split(self.case, literal), (True,), partial(_refute_alone, literal))
                        yield
                possible += self.case.why_false(part) is None
        if length == len(self._chain):
            for bit in _undecided(self.case):
                self._try(_bit(self.case, bit), (True, False), lambda side: side.refuted)
                yield

    def _try(self, choice: _Choice, sides: Sequence[bool], refute: Callable[[Case], Found | None]) -> None:
        for first in sides:
            if found := refute(choice.side(first)):
                self._found = choice.closing(first, found)
                if not self._found:
                    self._chain.append((choice, not first))
                    self.case = choice.side(not first)
                    self._found = self.case.refuted
                return

    def unwound(self, found: Found) -> Found:
        """From a refutation of the last case to one of the first."""
        for choice, first in reversed(self._chain):
            whole = choice.closing(first, found)
            assert whole
            found = whole
        return found


def _refute_alone(literal: Literal, case: Case) -> Found | None:
    """With no cases but those of a relation's own Booleans, and of its sign."""
    if case.refuted:
        return case.refuted
    if bit := next((each for each in case.poly(literal).atoms if each.sort is Sort.BOOLEAN), None):
        return _bit(case, bit).refuted(partial(_refute_alone, literal))
    if literal.relation.op == "!=" and not case.meets(literal):
        return _apart(case, literal).refuted(lambda side: side.refuted)
    return None


def _best_choice(case: Case) -> _Choice | None:
    """None if the point meets every formula, and no Boolean is left to decide."""
    broken = (each for group in case.open if not case.meets(group) for each in _unsettled(case, group))
    choices = [
        *(_bit(case, bit) for bit in _undecided(case)),
        *(_split(case, literal) for literal in dict.fromkeys(broken) if not case.meets(literal)),
        *(_apart(case, literal) for literal in _disequalities(case) if not case.meets(literal)),
    ]

    def progress(side: Case) -> float:
        return 1000 if side.refuted else len(side.false) - len(case.false) + len(case.open) - len(side.open) + 1

    return max(choices, key=lambda choice: progress(choice.side(True)) * progress(choice.side(False)), default=None)


def _unsettled(case: Case, part: Part) -> Iterator[Literal]:
    """The relations on which it still depends."""
    if case.why_false(part) is None and not case.is_true(part):
        if isinstance(part, Group):
            for each in part.parts:
                yield from _unsettled(case, each)
        else:
            yield part


def _undecided(case: Case) -> list[Atom]:
    if not case.problem.with_bit:
        return []
    literals = (*case.known, *(each for group in case.open for each in _unsettled(case, group)))
    atoms = {factor: None for literal in literals if literal.bits for factor in case.poly(literal).atoms}
    return [factor for factor in atoms if factor.sort is Sort.BOOLEAN]


def _disequalities(case: Case) -> list[Literal]:
    """Those that are known, but not the side on which their term lies."""
    return [
        literal
        for literal in case.known
        if literal.relation.op == "!="
        and case.poly(literal).atoms
        and not any(case.is_true(case.problem.part(compare(literal.relation.poly, op))) for op in "><")
    ]
