"""The three ways to part a case in two, and how refutations of the two sides are joined."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...kernel.arithmetic import Apart, Bit, Refutation, Split
from ...kernel.terms import Atom
from .cases import Case, Found, Literal

Refuter = Callable[[Case], Found | None]


class Choice:
    """Two sides that cover a case, and the node that joins their refutations, which itself `needs` some choices."""

    def __init__(
        self,
        node: Callable[[Refutation, Refutation], Refutation],
        make_side: Callable[[bool], Case],
        needs: int = 0,
    ) -> None:
        self._node, self._make_side, self._needs = node, make_side, needs
        self._sides: dict[bool, Case] = {}
        self._found: dict[bool, Found] = {}

    def side(self, first: bool) -> Case:
        if first not in self._sides:
            self._sides[first] = self._make_side(first)
        return self._sides[first]

    def refuted(self, refute: Refuter) -> Found | None:
        if not (found := refute(self.side(True))):
            return None
        if whole := self.closing(True, found):
            return whole
        found = refute(self.side(False))
        return self.closing(False, found) if found else None

    def closing(self, first: bool, found: Found) -> Found | None:
        """Take the refutation of one side, and give that of the whole case if there is one now.

        One that does not depend on this choice refutes the whole case as it is.
        """
        own = self.side(first).choice
        if not found.choices & own:
            return found
        self._found[first] = found
        if len(self._found) < 2:
            return None
        one, other = self._found[True], self._found[False]
        return Found(self._node(one.refutation, other.refutation), (one.choices | other.choices | self._needs) & ~own)


def split(case: Case, literal: Literal) -> Choice:
    return Choice(
        partial(Split, literal.relation), lambda holds: case.supposing(literal if holds else literal.negation)
    )


def apart(case: Case, disequality: Literal) -> Choice:
    above, below = case.problem.signs(disequality)
    node = partial(Apart, disequality.relation.poly)
    return Choice(node, lambda first: case.supposing(above if first else below), case.known[disequality])


def by_bit(case: Case, bit: Atom) -> Choice:
    return Choice(partial(Bit, bit), partial(case.deciding, bit))
