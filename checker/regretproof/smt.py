"""Formulas as quantifier-free SMT-LIB over the reals, and a z3 to put them to. Its answers only propose."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from .kernel.formulas import Formula, Relation
from .kernel.terms import MAX_POWER, Atom, Monomial, Poly, Rational, Sort

SECONDS = 20


class Encoder:
    """Names atoms by number, so no text of the user's reaches the solver. A function's value is just an unknown.

    When `linear`, so is each product of unknowns, which leaves a problem that always has a quick answer.
    """

    def __init__(self, linear: bool) -> None:
        self.linear = linear
        self.declarations: list[str] = []
        self.names: dict[object, str] = {}
        self._monomials: dict[Monomial, str] = {}

    def script(self, formulas: Sequence[Formula]) -> str:
        """Says that the formulas hold together."""
        assertions = [f"(assert {text})" for text in self.encode(formulas)]
        return "\n".join([*self.declarations, *assertions])

    def encode(self, formulas: Iterable[Formula]) -> list[str]:
        return [self._formula(formula) for formula in formulas]

    def _formula(self, formula: Formula) -> str:
        if isinstance(formula, Relation):
            return f"({ {'==': '=', '!=': 'distinct'}.get(formula.op, formula.op) } {self._poly(formula.poly)} 0.0)"
        op, empty = ("and", "true") if formula.conjunctive else ("or", "false")
        return _apply(op, [self._formula(part) for part in formula.parts], empty)

    def _poly(self, poly: Poly) -> str:
        return _apply("+", [f"(* {_number(c)} {self._monomial(m)})" for m, c in poly.terms.items()], "0.0")

    def _monomial(self, monomial: Monomial) -> str:
        if monomial not in self._monomials:
            tests = [self._boolean(factor) for factor, _ in monomial if factor.sort is Sort.BOOLEAN]
            reals = tuple(pair for pair in monomial if pair[0].sort is not Sort.BOOLEAN)
            if self.linear:
                value = self._unknown(reals) if reals else "1.0"
            else:
                value = _apply("*", [name for pair in reals for name in self._factors(*pair)], "1.0")
            self._monomials[monomial] = f"(ite {_apply('and', tests, '')} {value} 0.0)" if tests else value
        return self._monomials[monomial]

    def _factors(self, factor: Atom, power: Rational) -> list[str]:
        """A power that is no small whole number, as an exponential may have, is an unknown of its own."""
        if power.denominator != 1 or abs(power) > MAX_POWER:
            return [self._unknown(((factor, power),))]
        if power < 0 and ((factor, -1),) not in self.names:
            pair = " ".join(self._unknown(((factor, sign),)) for sign in (1, -1))
            self.declarations.append(f"(assert (= (* {pair}) 1.0))")
        return [self._unknown(((factor, 1 if power > 0 else -1),))] * int(abs(power))

    def _boolean(self, factor: Atom) -> str:
        if factor.kind not in ("zero", "nonnegative") or factor in self.names:
            return self._unknown(factor, "Bool")
        test = self._formula(Relation(factor.args[0], {"zero": "==", "nonnegative": ">="}[factor.kind]))
        name = self._unknown(factor, "Bool")
        self.declarations.append(f"(assert (= {name} {test}))")
        return name

    def _unknown(self, key: object, sort: str = "Real") -> str:
        if key not in self.names:
            self.names[key] = f"v{len(self.names)}"
            self.declarations.append(f"(declare-const {self.names[key]} {sort})")
        return self.names[key]


def _apply(op: str, args: list[str], empty: str) -> str:
    return f"({op} {' '.join(args)})" if len(args) > 1 else args[0] if args else empty


def _number(value: Rational) -> str:
    size = f"{abs(value)}.0" if value.denominator == 1 else f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def solver(script: str, method: str, resources: int, seconds: int = SECONDS) -> Any:
    """A fresh context and a count of work make the answer the same on every run. The clock only stands behind them."""
    import z3

    context = z3.Context()
    engine = z3.Tactic("qfnra-nlsat", context).solver() if method == "nlsat" else z3.SimpleSolver(ctx=context)
    engine.set(rlimit=resources, timeout=seconds * 1000, ctrl_c=False)
    engine.from_string(script)
    return engine
