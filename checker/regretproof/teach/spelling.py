"""One spelling for the many ways to write a formula: in other names, in another order, with 0.5 for 1/2.

Two formulas that are spelled alike have the same value, and are defined in the same places.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ..language.building import both_ways
from ..language.functions import is_total
from ..language.holes import holes
from ..language.syntax import HOLE, TRUE, Binary, Call, Compare, Expr, Logic, Name, Num, Power, Unary
from ..language.trees import children, map_children

_MIRRORED = {">": "<", ">=": "<="}


@dataclass(frozen=True)
class Speller:
    """`renamed` gives some names another."""

    renamed: Mapping[str, str] = field(default_factory=dict)

    def key(self, key: str) -> str:
        name = key.removesuffix("'")
        return self.renamed.get(name, name) + key.removeprefix(name)

    def __call__(self, expr: Expr) -> str:
        match expr:
            case Name():
                return self.key(expr.key) + expr.shape.value
            case Num() | Binary() | Unary("-" | "+"):
                return f"sum({', '.join(sorted(self._term(*each) for each in _summands(expr, 1)))})"
            case Compare(ops, operands) if all(op in _MIRRORED for op in ops) and _any_order(expr):
                return self(Compare(tuple(_MIRRORED[op] for op in ops[::-1]), operands[::-1]))
            case Compare((("==" | "!=") as op,), parts) | Call(("min" | "max") as op, parts):
                return f"{op}({', '.join(sorted(map(self, parts)))})"
            case Logic(("and" | "or") as op) if is_total(expr):
                return f"{op}({', '.join(sorted(map(self, _connected(expr, op))))})"
        return f"{outermost(expr)!r}({', '.join(map(self, children(expr)))})"

    def fits(self, pattern: Expr, expr: Expr) -> bool:
        """Whether `expr` is the pattern, which is in the old names, with anything in place of its holes."""
        if not holes([pattern]):
            return Speller()(pattern) == self(expr)
        match pattern:
            case Name():
                return True
            case Binary("+" | "-") | Unary("+" | "-"):
                return self._has_all(_summands(pattern, 1), _summands(expr, 1))
            case Binary():
                return any(self._has_all(_factors(pattern, 1), _factors(term, 1)) for term, _ in _summands(expr, 1))
            case Logic(("and" | "or") as op):
                wanted, found = ([(part, 1) for part in _connected(each, op)] for each in (pattern, expr))
                return self._has_all(wanted, found)
            case Compare((op,), (left, right)):
                return any(op == own and self.fits(left, a) and self.fits(right, b) for a, own, b in both_ways(expr))
            case Power() if isinstance(expr, Power):
                expr = replace(expr, literal=pattern.literal)
        return outermost(pattern) == outermost(expr) and all(map(self.fits, children(pattern), children(expr)))

    def _has_all(self, wanted: Iterable[tuple[Expr, int]], found: Iterable[tuple[Expr, int]]) -> bool:
        """Parts come with their sign or power. Those that are left over are a hole's, which needs no brackets."""
        parts = list(found)
        return all(
            pattern == HOLE or any(way == own and self.fits(pattern, part) for part, own in parts)
            for pattern, way in wanted
        )

    def _term(self, expr: Expr, sign: int) -> str:
        number, spelled = Fraction(sign), []
        for factor, power in _factors(expr, 1):
            if isinstance(factor, Num) and factor.value:
                number *= factor.value**power
            else:
                spelled.append(f"{'0' if isinstance(factor, Num) else self(factor)}^{power}")
        return "*".join([str(number), *sorted(spelled)])


def outermost(expr: Expr) -> Expr:
    """The node, with all below it blanked."""
    return map_children(expr, lambda _: TRUE)


def _summands(expr: Expr, sign: int) -> Iterator[tuple[Expr, int]]:
    match expr:
        case Binary(("+" | "-") as op, left, right):
            yield from _summands(left, sign)
            yield from _summands(right, sign if op == "+" else -sign)
        case Unary(("+" | "-") as op, operand):
            yield from _summands(operand, sign if op == "+" else -sign)
        case _:
            yield expr, sign


def _factors(expr: Expr, power: int) -> Iterator[tuple[Expr, int]]:
    """A quotient under a bar stays whole, since turning it over would change where it is defined."""
    match expr:
        case Binary("*", left, right):
            yield from _factors(left, power)
            yield from _factors(right, power)
        case Binary("/", top, bottom) if power == 1:
            yield from _factors(top, 1)
            yield from _factors(bottom, -1)
        case Unary("-", operand):
            yield Num(Fraction(-1)), 1
            yield from _factors(operand, power)
        case _:
            yield expr, power


def _any_order(chain: Compare) -> bool:
    """A chain stops at its first false link, which may guard the next."""
    return len(chain.ops) == 1 or is_total(chain)


def _connected(expr: Expr, op: str) -> list[Expr]:
    if isinstance(expr, Logic) and expr.op == op:
        return _connected(expr.left, op) + _connected(expr.right, op)
    return [expr]
