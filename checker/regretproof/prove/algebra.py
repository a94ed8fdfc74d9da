"""Polynomial algebra for guessing: factors, quotients and parts of monomials."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from gmpy2 import gcd, lcm, mpq

from ..kernel.arithmetic import with_bits
from ..kernel.formulas import Formula, Junction, compare, every, some
from ..kernel.functions import common_factor, exp
from ..kernel.terms import (
    MAX_POWER,
    ONE,
    SIZE,
    ZERO,
    Atom,
    Monomial,
    OutOfReach,
    Poly,
    Rational,
    Sort,
    product,
    term,
    times,
    total,
)

MAX_FACTORED_TERMS = 120


def part(monomial: Monomial, keep: Callable[[Atom], bool]) -> Monomial:
    return tuple(pair for pair in monomial if keep(pair[0]))


@lru_cache(maxsize=1 << 16)
def real_part(monomial: Monomial) -> Monomial:
    return part(monomial, lambda factor: factor.sort is not Sort.BOOLEAN)


@lru_cache(maxsize=1 << 16)
def exp_part(monomial: Monomial) -> Monomial:
    return part(monomial, lambda factor: factor.kind == "exp")


@lru_cache(maxsize=1 << 14)
def exponent(monomial: Monomial) -> Poly:
    """x, where the exponentials of the monomial multiply to exp(x)."""
    return total(factor.args[0] * power for factor, power in exp_part(monomial))


def booleans(poly: Poly) -> list[Atom]:
    return [factor for factor in poly.atoms if factor.sort is Sort.BOOLEAN]


def with_bit(formula: Formula, bit: Atom, value: bool) -> Formula:
    """The formula once a Boolean is known."""
    if isinstance(formula, Junction):
        return (every if formula.conjunctive else some)(with_bit(each, bit, value) for each in formula.parts)
    return compare(with_bits(formula.poly, {bit: value}), formula.op)


@lru_cache(maxsize=1 << 16)
def monomial_quotient(whole: Monomial, divisor: Monomial) -> Monomial | None:
    """Exponentials always divide, since they have inverses."""
    rest = times(whole, tuple((factor, -power) for factor, power in divisor if factor.sort is not Sort.BOOLEAN))
    if any(power < 0 and factor.kind != "exp" for factor, power in rest):
        return None
    return rest if all(pair in whole for pair in divisor if pair[0].sort is Sort.BOOLEAN) else None


def cofactor(poly: Poly, divisor: Monomial) -> Poly:
    """The terms that visibly contain the monomial, divided by it."""
    needed = dict(divisor).keys()
    inside = ((monomial_quotient(m, divisor), c) for m, c in poly.terms.items() if needed <= dict(m).keys())
    return total(term(rest, coefficient) for rest, coefficient in inside if rest is not None)


@lru_cache(maxsize=1 << 12)
def pivots(poly: Poly) -> dict[Monomial, Poly]:
    """Each power of an atom, and each whole exponential, with what multiplies it."""
    found: dict[Monomial, Poly] = {}
    for monomial, coefficient in poly.terms.items():
        plain = [(pair,) for pair in real_part(monomial) if pair[0].kind != "exp"]
        for pivot in filter(None, (*plain, exp_part(monomial))):
            rest = tuple(pair for pair in monomial if pair not in pivot)
            found[pivot] = found.get(pivot, ZERO) + term(rest, coefficient)
    return found


def has_common_atom(poly: Poly, apart_from: Monomial = ()) -> bool:
    first, *others = poly.terms
    shared = (pair for pair in first if all(any(f is pair[0] for f, _ in other) for other in others))
    return any(pair not in apart_from for pair in shared)


def has_sum(poly: Poly) -> bool:
    return any(each.kind == "sum" for each in poly.atoms)


def varying(poly: Poly) -> Poly:
    """Without its constant term."""
    return Poly({monomial: c for monomial, c in poly.terms.items() if monomial})


def summand(poly: Poly) -> Poly | None:
    """g, such that the polynomial is the sum of g over i plus terms that hold no sum."""
    parts = []
    for monomial, coefficient in poly.terms.items():
        sums = [(factor, power) for factor, power in monomial if factor.kind == "sum"]
        if any(factor.indexed for factor, _ in monomial):
            continue
        if sums:
            inner = sums[0][0]
            parts.append(term(monomial_quotient(monomial, ((inner, 1),)) or (), coefficient) * inner.args[0])
        elif (rest := monomial_quotient(monomial, next(iter(SIZE.terms)))) is not None:
            parts.append(term(rest, coefficient))
    body = total(parts)
    return body if body.indexed else None


class _Ring:
    """A bridge to FLINT's polynomials. Of an exponential, the variable is a power of which all others are multiples."""

    def __init__(self, polys: Sequence[Poly]) -> None:
        import flint

        pairs = {pair: None for poly in polys for monomial in poly.terms for pair in monomial}
        self._units: dict[tuple[Atom, bool], Rational] = {}
        for factor, power in pairs:
            key, size = (factor, power > 0), mpq(abs(power) if factor.kind == "exp" else 1)
            unit = self._units.get(key, size)
            self._units[key] = mpq(gcd(unit.numerator, size.numerator), lcm(unit.denominator, size.denominator))
        self._keys = sorted(self._units, key=lambda key: (key[0].rank, key[1]))
        if any(abs(power) > MAX_POWER * self._units[factor, power > 0] for factor, power in pairs):
            raise OutOfReach("a power is too large")
        self._context = flint.fmpq_mpoly_ctx.get(("v", max(1, len(self._keys))), "degrevlex")
        self._number = flint.fmpq

    def there(self, poly: Poly) -> Any:
        terms = {}
        for monomial, c in poly.terms.items():
            powers = {(factor, power > 0): abs(power) for factor, power in monomial}
            degrees = tuple(int(powers.get(key, 0) / self._units[key]) for key in self._keys) or (0,)
            terms[degrees] = self._number(int(c.numerator), int(c.denominator))
        return self._context.from_dict(terms)

    def back(self, value: Any) -> Poly:
        return total(
            product(self._power(key, int(k)) for key, k in zip(self._keys, degrees, strict=False) if k)
            * mpq(int(c.p), int(c.q))
            for degrees, c in value.to_dict().items()
        )

    def _power(self, key: tuple[Atom, bool], count: int) -> Poly:
        factor, is_positive = key
        if factor.kind != "exp":
            return factor.poly**count
        return exp(factor.args[0] * (self._units[key] * (count if is_positive else -count)))


@lru_cache(maxsize=1 << 12)
def divide(poly: Poly, divisor: Poly) -> Poly:
    """The quotient, with any remainder left out."""
    if len(divisor.terms) == 1:
        ((monomial, coefficient),) = divisor.terms.items()
        return Poly({m: c / coefficient for m, c in cofactor(poly, monomial).terms.items()})
    if divisor == ZERO or not set(divisor.atoms) <= set(poly.atoms):
        return ZERO
    ring = _Ring([poly, divisor])
    return ring.back(divmod(ring.there(poly), ring.there(divisor))[0])


def exact_quotient(poly: Poly, divisor: Poly) -> Poly | None:
    quotient = divide(poly, divisor)
    return quotient if quotient * divisor == poly else None


@lru_cache(maxsize=1 << 12)
def factors(poly: Poly) -> tuple[Rational, tuple[Poly, ...]]:
    """A number, and polynomials with repetition, whose product this is. All exponentials that divide it are one."""
    if poly.constant is not None:
        return poly.constant, ()
    shared, rest = common_factor(poly)
    ((monomial, number),) = shared.terms.items()
    found = [factor.poly for factor, power in monomial if factor.kind != "exp" for _ in range(int(power))]
    found += [term(exp_part(monomial))] if exp_part(monomial) else []
    if len(rest.terms) > MAX_FACTORED_TERMS or all(len(m) <= 1 and all(k == 1 for _, k in m) for m in rest.terms):
        return number, tuple(found) if rest == ONE else (*found, rest)
    ring = _Ring([rest])
    scale, parts = ring.there(rest).factor()
    found += [ring.back(each) for each, count in parts for _ in range(count)]
    return number * mpq(int(scale.p), int(scale.q)), tuple(found)


class Application(NamedTuple):
    """A function at an argument. For "sum" that is the body, and for "whole" a whole atom.

    For "over" it is the divisor, and for "max" the difference of the two terms, each with either sign.
    """

    function: str
    argument: Poly


def applications(*polys: Poly) -> list[Application]:
    """Those at any depth, but not inside a sum or an index. A product of exponentials is one."""
    return list(dict.fromkeys(found for poly in polys for monomial in poly.terms for found in _applications(monomial)))


@lru_cache(maxsize=1 << 14)
def _applications(monomial: Monomial) -> list[Application]:
    found = []
    if exp_part(monomial):
        found.append(Application("exp", exponent(monomial)))
        # The normal form takes out of a sum the part of an exponential that does not depend on i.
        inside = (body for factor, _ in monomial if factor.kind == "sum" for body in factor.args[0].terms)
        found += (Application("exp", exponent(monomial) + exponent(body)) for body in inside if exp_part(body))
    for factor, _ in monomial:
        if factor.sort is Sort.WHOLE and factor.kind != "floor":
            found.append(Application("whole", factor.poly))
        if factor.kind in ("ln", "sqrt", "floor", "harmonic", "over", "sum"):
            found.append(Application(factor.kind, factor.args[-1]))
        if factor.kind == "over":
            found.append(Application("over", -factor.args[1]))
        if factor.kind == "max":
            found += (Application("max", (factor.args[0] - factor.args[1]) * side) for side in (1, -1))
        if factor.kind != "sum":
            found += applications(*factor.args)
    return found
