"""Terms, formulas, refutations and expressions as data for the checker in Coq."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache

from ..kernel.arithmetic import Apart, Bit, Combination, Refutation, Split
from ..kernel.calculus import enclose
from ..kernel.formulas import Formula, Relation
from ..kernel.runs import IS_PLUS
from ..kernel.terms import SIZE, Atom, Monomial, Poly, Rational
from .expressions import CoqExpr

_SIGNS = {">=": "Nonnegative", ">": "Positive", "==": "Zero", "!=": "Nonzero"}
FUNCTIONS = {
    "over": "over",
    "ln": "ln_of",
    "sqrt": "sqrt_of",
    "floor": "floor_of",
    "harmonic": "harmonic_of",
    "binomial": "binomial_of",
    "max": "larger",
    "zero": "is_zero",
    "nonnegative": "is_nonnegative",
    "sum": "summed",
    "project": "projected",
    "early": "early",
    "mean": "mean_over_runs",
}


class CannotExport(Exception):
    """The proof uses something that the checker in Coq does not have."""


class Sentences:
    """The proofs of one file, as they are written. Data that recurs is defined once."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.computed: dict[str, int] = {}  # A number for each value that the algorithm computes.
        self._names: dict[str, str] = {}
        self._counts: Counter[str] = Counter()

    def fresh(self, stem: str) -> str:
        self._counts[stem] += 1
        return f"{stem}'{self._counts[stem]}"

    def define(self, stem: str, text: str) -> str:
        if text not in self._names:
            self._names[text] = self.fresh(stem)
            self.lines.append(f"Definition {self._names[text]} := {text}.")
        return self._names[text]


def rational(value: Rational) -> str:
    if value.denominator != 1:
        return f"({value.numerator} # {value.denominator})"
    return f"({value})" if value < 0 else str(value)


def listed(items: Iterable[object]) -> str:
    return f"[{'; '.join(map(str, items))}]"


class Data:
    """Writes for one script, whose valuation has these `names`. A computed value that is `opaque` is one of them."""

    def __init__(self, sentences: Sentences, names: Sequence[str], opaque: Container[str] = ()) -> None:
        self._define, self._computed, self._opaque = sentences.define, sentences.computed, opaque
        self.numbers: Mapping[str, int] = {name: number for number, name in enumerate(names)}
        self.expansions: list[str] = []
        self.terms: list[Poly] = []  # A Term node has its position here.
        self.poly, self.node, self._atom = cache(self._poly), cache(self._node), cache(self._new_atom)
        self._points: dict[tuple[Poly, ...], int] = {}

    def _poly(self, poly: Poly) -> str:
        match list(poly.terms.items()):
            case []:
                return "zero"
            case [(monomial, 1)]:
                return self._monomial(monomial)
        text = "zero"
        for monomial, coefficient in poly.terms.items():
            text = f"(and_term {rational(coefficient)} {self._monomial(monomial)} {text})"
        return self._define("p", text[1:-1])

    def _monomial(self, monomial: Monomial) -> str:
        text = "one"
        for factor, power in monomial:
            if factor.kind == "exp":
                value = self._define("a", f"exp_of (scale {rational(power)} {self.poly(factor.args[0])})")
            else:
                value = self._atom(factor) if power == 1 else self._define("m", f"raised {self._atom(factor)} {power}")
            text = value if text == "one" else self._define("m", f"mul {text} {value}")
        return text

    def _new_atom(self, factor: Atom) -> str:
        if factor is SIZE.atoms[0]:
            return "size_term"
        if factor.kind == "var":
            is_vector = str(factor.index is not None).lower()
            text = f"variable {self._number(factor.name)} {factor.sort.name.title()} {is_vector}"
        elif factor.kind == "drawn":
            text = f"drawn {self._number(factor.name)}"
        elif factor.kind == "between":
            text = f"variable {len(self.numbers) + self.expansion(factor.args)} Real false"
        else:
            text = " ".join([FUNCTIONS[factor.kind], *map(self.poly, factor.args)])
        if factor.index and factor.index.largest:
            text = f"at_largest {self._define('a', text)} {self.poly(factor.index.largest)}"
        return self._define("a", text)

    def _number(self, name: str) -> int:
        if (key := name.removesuffix(IS_PLUS)) not in self.numbers:
            raise CannotExport("it reads a value that no run has")
        return self.numbers[key]

    def expansion(self, terms: tuple[Poly, ...]) -> int:
        """The position of this use of Taylor's theorem. Its point is named after those that it reads."""
        if terms not in self._points:
            function, variable, anchor, order = terms
            if variable.atoms[0].kind != "var":
                raise CannotExport("it expands a function along something that is no variable")
            parts = self.poly(function), self._number(variable.atoms[0].name), self.poly(anchor), order.constant
            self._points[terms] = len(self.expansions)
            self.expansions.append(" ".join(map(str, ["Expansion", len(self.numbers) + len(self.expansions), *parts])))
        return self._points[terms]

    def rule(self, name: str, terms: tuple[Poly, ...]) -> str:
        """The source for an entry of the ledger."""
        if name == "taylor":
            return f"(Expanded {self.expansion(terms)})"
        arguments = list(map(self.poly, terms))
        if name == "enclosure":
            bits = max(2, int(terms[1].constant or 0))
            arguments[1:] = str(bits), *map(rational, enclose(terms[0], bits))
        return f"(Rule (By_{name} {' '.join(arguments)}))"

    def formula(self, formula: Formula) -> str:
        if isinstance(formula, Relation):
            return f"(relation {_SIGNS[formula.op]} {self.poly(formula.poly)})"
        return f"({'every' if formula.conjunctive else 'some'} {listed(map(self.formula, formula.parts))})"

    def refutation(self, refutation: Refutation) -> str:
        match refutation:
            case Combination(parts):
                text = "Nothing"
                for multiplier, known in parts:
                    text = f"(Plus {rational(multiplier)} {self._as_it_stands(known)} {text})"
                return f"(Combination {text})"
            case Split(relation, first, second):
                head = f"Split {self._as_it_stands(relation)}"
            case Apart(poly, first, second):
                head = f"Apart {self.poly(poly)}"
            case Bit(factor, first, second):
                head = f"Bit {self._atom(factor)}"
        return f"({head} {self.refutation(first)} {self.refutation(second)})"

    def _as_it_stands(self, relation: Relation) -> str:
        """Coq may give an equation the other sign, and a multiplier is for this one."""
        return f"(Relation {_SIGNS[relation.op]} {self.poly(relation.poly)})"

    def _node(self, node: CoqExpr) -> str:
        kind, detail = node.kind, node.detail
        if kind == "Name" or (kind == "Computed" and detail in self._opaque):
            return f"({'Entry' if node.is_vector else 'Scalar'} {self.numbers[str(detail)]})"
        parts = list(map(self.node, node.parts))
        match kind:
            case "Computed":
                number = self._computed.setdefault(str(detail), len(self._computed))
                return self._define("e", f"Computed {number} {str(node.is_vector).lower()} {parts[0]}")
            case "Term":
                parts = [self.poly(self.terms[int(str(detail))])]
            case "Num":
                parts = [rational(detail)]
            case "Pow":
                parts.append(str(detail))
            case _ if detail:
                parts.insert(0, str(detail))
        text = " ".join([kind, *parts])
        return self._define("e", text) if node.parts and (node.is_statement or len(text) > 60) else f"({text})"
