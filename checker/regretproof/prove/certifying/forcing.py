"""Settling what is forced: choices of which one side has a short refutation.

All of it is done before the search branches, so that no branch has to show it again. What a refutation turns out not
to need is left out of it, so a step that leads nowhere costs only time.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from ...kernel.terms import Sort
from .cases import Case, Found, Group, Literal
from .choices import Choice, Refuter, apart, by_bit, split

_About = TypeVar("_About")


class MetCase(NamedTuple):
    """A case whose point meets some relation, and also the first `checked` of those that are known."""

    case: Case
    checked: int


class ForcedChoices:
    """Forced choices, one after another. `case` is where they lead, and `found` refutes that, if anything does yet."""

    def __init__(self, case: Case, witnesses: Mapping[Literal, MetCase]) -> None:
        self.case, self.found = case, case.refuted
        self.witnesses = dict(witnesses)
        self._links: list[tuple[Choice, bool]] = []
        self._choices: dict[object, Choice] = {}

    def choice(self, make: Callable[[Case, _About], Choice], about: _About) -> Choice:
        """A choice in the last case, whose sides may have been worked out already."""
        if (make, about) not in self._choices:
            self._choices[make, about] = make(self.case, about)
        return self._choices[make, about]

    def settle(self) -> None:
        """Go on until the case is refuted or nothing more is forced. The cheaper ways come first."""
        while not self.found:
            length = len(self._links)
            self._force_signs(self.case.unsigned())
            self._force_relations(list(self.case.open))
            if length == len(self._links):
                self._force_bits()
            if length == len(self._links):
                self._force_orders()
            if length == len(self._links):
                return

    def unwound(self, found: Found) -> Found:
        """From a refutation of the last case to one of the first."""
        for choice, first in reversed(self._links):
            whole = choice.closing(first, found)
            assert whole, "the other side was refuted when the link was made"
            found = whole
        return found

    def _force_signs(self, disequalities: Iterable[Literal]) -> None:
        for literal in disequalities:
            self._try_both(self.choice(apart, literal))

    def _force_bits(self) -> None:
        for bit in self.case.undecided():
            self._try_both(self.choice(by_bit, bit))

    def _force_relations(self, groups: Iterable[Group]) -> None:
        """Rule out alternatives, for as long as that may leave a disjunction with only one."""
        for group in groups:
            possible = 0
            for part in group.parts:
                if self.found or group not in self.case.open or possible > 1:
                    break
                for literal in list(self.case.unsettled(part)):
                    self._rule_out(literal)
                possible += self.case.why_false(part) is None

    def _rule_out(self, literal: Literal) -> None:
        if literal not in self.case.false and not self._seems_possible(literal):
            choice = self.choice(split, literal)
            if not self._try(choice, True, partial(_refute_alone, literal)):
                self.witnesses[literal] = MetCase(choice.side(True), len(self.case.known))

    def _seems_possible(self, literal: Literal) -> bool:
        case = self.case
        if not literal.bits and (case.is_free(literal) or case.meets(literal)):
            return True
        witness = self.witnesses.get(literal)
        if not witness or witness.case.bits is not case.bits:
            return False
        if not all(map(witness.case.meets, islice(case.known, witness.checked, None))):
            return False
        self.witnesses[literal] = MetCase(witness.case, len(case.known))
        return True

    def _force_orders(self) -> None:
        """Show p >= 0 once, where one formula may give p == 0 and another p > 0, as for a function that keeps order."""
        literals = {each: None for group in self.case.open for each in self.case.unsettled(group)}
        for equation in (each for each in literals if each.relation.op == "=="):
            above, below = self.case.problem.signs(equation)
            groups = [*equation.watchers, *above.watchers, *below.watchers]
            for likely, unlikely in ((above, below), (below, above)):
                if likely in literals and unlikely not in self.case.false:
                    self._try(self.choice(split, unlikely), True, partial(self._refute_among, groups))

    def _refute_among(self, groups: list[Group], side: Case) -> Found | None:
        chain = ForcedChoices(side, {})
        for _ in range(2):
            chain._force_relations(groups)
            chain._force_signs(each for each in chain.case.unsigned() if each not in self.case.known)
        return chain.unwound(chain.found) if chain.found else None

    def _try_both(self, choice: Choice) -> None:
        if not self._try(choice, True, _refute_at_once):
            self._try(choice, False, _refute_at_once)

    def _try(self, choice: Choice, first: bool, refute: Refuter) -> bool:
        """If this side is refuted, go on to the other. False if that fails, with the case still to be refuted."""
        if self.found:
            return True
        found = refute(choice.side(first))
        if not found:
            return False
        self.found = choice.closing(first, found)
        if not self.found:
            self._links.append((choice, not first))
            self.case, self._choices = choice.side(not first), {}
            self.found = self.case.refuted
        return True


def _refute_at_once(case: Case) -> Found | None:
    return case.refuted


def _refute_alone(literal: Literal, case: Case) -> Found | None:
    """With no cases but those of a relation's own Booleans, and of its sign."""
    if case.refuted:
        return case.refuted
    if bit := next((each for each in case.poly(literal).atoms if each.sort is Sort.BOOLEAN), None):
        return by_bit(case, bit).refuted(partial(_refute_alone, literal))
    if literal.relation.op == "!=" and not case.meets(literal):
        return apart(case, literal).refuted(_refute_at_once)
    return None
