"""One case of a proof, as it looks on a blackboard: each of the user's names is a symbol, with a sign if that is plain.

The kernel's normal forms write every name out, so they are used here only to see that two lines are the same.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from ...base.budget import Budget
from ...exact.numbers import fraction
from ...kernel.arithmetic import with_bits
from ...kernel.chance import RunMean
from ...kernel.formulas import Formula, compare, instance, relations
from ...kernel.functions import argmax, at, replace_atoms, summed
from ...kernel.meaning import Meaning
from ...kernel.terms import EVERY, ONE, SIZE, Atom, OutOfReach, Poly, Rational, Sort, atom
from ...language.building import comparison, conjuncts
from ...language.syntax import Compare, Cond, Expr, Name, Num, Power, Reduce, Unary
from ...language.system import Assign, Choose
from ...language.trees import children, free_index, map_children, walk
from ...prove.algebra import booleans
from ...prove.bounds import Bounds
from ...prove.facts import Fact
from .forms import FormWriter, seems_zero, simplified, size, summands
from .moment import Moment, readable
from .wording import at_best, first_wins, tidied

_MOST_BOOLEANS = 4


class Board:
    """`worlds` are the possible values of the yes-or-no unknowns in `supposed`. An empty case has none."""

    def __init__(self, moment: Moment, supposed: tuple[Expr, ...]) -> None:
        self.moment, self.wording, self.supposed = moment, moment.wording, supposed
        self.case = [moment.truth(each) for each in supposed]
        self.worlds = list(self._worlds())
        self._values: dict[Name, Rational] = {}
        self._units: set[Atom] = set()  # Their square is 1.
        self._known: dict[Poly, Expr] = {}
        self._decided: dict[Expr, bool | None] = {}
        self._forms: dict[Expr, Poly] = {}
        self._bounds = Bounds(Budget())
        plain = [each.formula for each in moment.background]
        self._learn([*plain, *(instance(each, moment.index) for each in plain), *self.case])
        system, claim = self.wording.system, moment.claim
        constants = frozenset({*system.names("size", "param", "secret")})
        self._surface = Meaning({}, RunMean(self._unaveraged(constants) | {SIZE.atoms[0].name}))
        self._name_symbols()
        self._learn(self._surface.truth(each) for each in self._ranges() if not claim.has_mean or not free_index(each))
        self._constants = constants
        self.writer = FormWriter(self._known, constants)

    def form(self, expr: Expr) -> Poly:
        if expr not in self._forms:
            self._forms[expr] = self.reduced(self._surface.number(readable(expr, self._surface)))
        return self._forms[expr]

    def reduced(self, poly: Poly) -> Poly:
        if not self._units.isdisjoint(poly.atoms):
            poly = replace_atoms(poly, lambda each, k: each.poly ** int(k % 2) if each in self._units else None)
        return simplified(poly)

    def remember(self, exprs: Iterable[Expr]) -> None:
        """Let lines be written with the parts of these expressions."""
        for node in sorted({node: None for expr in exprs for node in walk(expr)}, key=size):
            with suppress(OutOfReach):
                if self.form(node).constant is None:
                    self._known.setdefault(self.form(node), node)
        self.writer = FormWriter(self._known, self._constants)

    def equation(self, name: Name) -> Expr:
        return comparison(name, "==", self.settled(name))

    def named(self, expr: Expr) -> Expr:
        """The shortest way in which the user has written it."""
        return self._known.get(self.form(expr), expr)

    def sign(self, poly: Poly) -> int:
        """1 if it is plainly never negative, -1 if it is plainly never positive, and otherwise 0."""
        found = self._bounds.sign(poly, strict=False)
        if not found and poly.terms and summed(summands(poly)) == poly:
            found = self._bounds.sign(summands(poly), strict=False)
        return found[0] if found else 0

    def is_positive(self, poly: Poly) -> bool:
        return bool((end := self._bounds.lower(poly)) and end.positive)

    def are_equal(self, left: Expr, right: Expr) -> bool:
        gap = self.moment.number(left) - self.moment.number(right)
        return all(seems_zero(each) for each in self.in_worlds(gap))

    def in_worlds(self, poly: Poly) -> Iterator[Poly]:
        return (with_bits(poly, world) for world in self.worlds)

    def decides(self, test: Expr) -> bool | None:
        """The truth of the test, if this case settles it."""
        if test not in self._decided:
            formula = self.moment.truth(test)
            ways = ((True, ~formula), (False, formula))
            possible = (truth for truth, denial in ways if self.moment.contradicts([*self.case, denial]))
            self._decided[test] = next(possible, None)
        return self._decided[test]

    def implies(self, test: Expr) -> bool:
        """As `decides`, but with a little more than linear arithmetic."""
        truth = self.decides(test)
        if truth is None and any(isinstance(each, Compare) for each in self.supposed):
            return self.moment.prove(test, self.supposed) is not None
        return bool(truth)

    def settled(self, expr: Expr) -> Expr:
        """With the names and the conditions that this case settles filled in."""

        def filled(node: Expr) -> Expr:
            if isinstance(node, Name) and node in self._values:
                value = fraction(self._values[node])
                return Num(value) if value >= 0 else Unary("-", Num(-value))
            if isinstance(node, Cond) and self.supposed and (truth := self.decides(node.test)) is not None:
                return filled(node.then if truth else node.otherwise)
            if (test := first_wins(node)) and self.supposed and (truth := self.decides(test)) is not None:
                return filled(children(node)[0 if truth else 1])
            return map_children(node, filled)

        return tidied(filled(expr))

    def _worlds(self) -> Iterator[dict[Atom, bool]]:
        polys = (each.poly for formula in self.case for each in relations(formula))
        tests = (self.moment.number(each) for each in self.supposed)
        unknowns = list({each: None for poly in (*polys, *tests) for each in booleans(poly)})[:_MOST_BOOLEANS]
        for truths in product((True, False), repeat=len(unknowns)):
            world = dict(zip(unknowns, truths, strict=True))
            values = [compare(unknown.poly, "==", int(truth)) for unknown, truth in world.items()]
            if not self.supposed or not self.moment.contradicts([*self.case, *values]):
                yield world

    def _learn(self, formulas: Iterable[Formula]) -> None:
        self._bounds.learn([clause for formula in formulas for clause in Fact(formula).clauses()], passes=0)

    def _unaveraged(self, constants: frozenset[str]) -> frozenset[str]:
        """The names that a mean treats as numbers."""
        scope = self.moment.claim.scope
        if self.moment.claim.over_runs:
            return constants | {"t"}
        chancy = {each.name for each in scope.from_first_draw if isinstance(each, Choose | Assign)}
        return frozenset(name for name in self.moment.meaning.values if name not in chancy)

    def _name_symbols(self) -> None:
        wording, values = self.wording, self._surface.values
        symbols = [each.reference for each in wording.system.symbols.values() if each.kind != "set"]
        names = [*symbols, *(name for name in wording.definitions if name.primed)]
        for name in names:
            with suppress(OutOfReach):  # A name of the round does not exist between rounds.
                values[name.key] = self._symbol(name)
        for name in names:
            if name.key in values and name in wording.definitions and wording.system.symbols[name.name].meaning:
                with suppress(OutOfReach):
                    self._see_through(name)
        self._known |= {values[name.key]: name for name in reversed(names) if name.key in values}
        if extreme := self.moment.singled_out:
            body = self.form(extreme.body)
            index = argmax(body if extreme.op == "max" else -body)
            self._known.setdefault(at(body, index), extreme)
            for name in names:
                entry = at_best(name)
                if isinstance(entry, Name) and name.indexed and not wording.system.symbols[name.name].meaning:
                    values[entry.key] = at(values.get(name.key, ONE), index)
                    self._known.setdefault(values[entry.key], entry)
        for poly in [each for each in self._known if each.constant is not None]:
            del self._known[poly]

    def _symbol(self, name: Name) -> Poly:
        value = self.moment.number(name)
        if value == SIZE:
            return SIZE
        in_worlds = set(self.in_worlds(value))
        if len(in_worlds) == 1 and value.constant is None and (only := in_worlds.pop()).constant is not None:
            self._values[name] = only.constant
            return only
        symbol = atom("var", name=name.key, index=EVERY if name.indexed else None, sort=value.sort)
        if symbol != value:
            self._learn(self._signs(symbol, value))
            match self.wording.definitions.get(name):
                case Reduce("sum", Power(_, Num(2))):
                    self._learn([compare(symbol, ">=")])
            if value.sort is Sort.WHOLE and len(value.terms) < 3 and value * value == ONE:
                self._units.add(symbol.atoms[0])
        return symbol

    def _signs(self, symbol: Poly, value: Poly) -> Iterator[Formula]:
        for shown, hidden in ((symbol, value), (-symbol, -value), (1 - symbol, 1 - value)):
            if (end := self._bounds.lower(hidden)) and end.value >= 0:
                yield compare(shown, ">" if end.positive else ">=")

    def _see_through(self, name: Name) -> None:
        """A name for one sum or one minimum is that very term, and regret is a difference."""
        value = Meaning(self._surface.values).number(readable(self.wording.definitions[name], self._surface))
        is_one_term = len(value.atoms) == 1 and value == value.atoms[0].poly and value.sort is not Sort.BOOLEAN
        if (is_one_term or name.name == self.wording.system.roles.regret) and (name not in self._values):
            self._learn(self._signs(value, self.moment.number(name)))
            self._surface.values[name.key] = value

    def _ranges(self) -> Iterator[Expr]:
        for claim in dict.fromkeys(filter(None, self.moment.background.values())):
            if claim.statement.value and claim.kind != "step":
                yield from conjuncts(claim.statement.value)
