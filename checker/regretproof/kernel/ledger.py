"""The ledger: every fact that the kernel takes on trust. Each holds for all terms, so the prover may pick any."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from .calculus import enclose, expansion
from .formulas import TRUE, Formula, compare, every, for_all, implies
from .functions import argmax, at, early, exp, floor, harmonic, larger, ln, over, projected, sqrt, summed
from .terms import SIZE, OutOfReach, Poly, Sort

LEDGER: dict[str, Callable[..., Formula]] = {}


def entry(rule: Callable[..., Formula]) -> Callable[..., Formula]:
    LEDGER[rule.__name__] = lru_cache(maxsize=1 << 12)(rule)
    return rule


def _positive(*values: Poly) -> Formula:
    return every(compare(value, ">") for value in values)


def _natural(value: Poly) -> Formula:
    return compare(value, ">=") & compare(value, "==", floor(value))


def _same_order(a: Poly, b: Poly, fa: Poly, fb: Poly) -> Formula:
    return every(implies(compare(a, op, b), compare(fa, op, fb)) for op in ("<", "==", ">"))


@entry
def product(a: Poly, b: Poly) -> Formula:
    """If a, b >= 0 then ab >= 0; if a, b > 0 then ab > 0; if a = 0 then ab = 0."""
    both = a * b
    signs = (implies(compare(a, op) & compare(b, op), compare(both, op)) for op in (">=", ">"))
    return every(signs) & implies(compare(a, "=="), compare(both, "=="))


@entry
def square(a: Poly) -> Formula:
    """a ** 2 >= 0."""
    return compare(a * a, ">=")


@entry
def quotient(a: Poly, b: Poly) -> Formula:
    """If b != 0 then (a / b) b = a."""
    return implies(compare(b, "!="), compare(over(a, b) * b, "==", a))


@entry
def root(a: Poly) -> Formula:
    """sqrt(a) >= 0, and if a >= 0 then its square is a."""
    return compare(sqrt(a), ">=") & implies(compare(a, ">="), compare(sqrt(a) ** 2, "==", a))


@entry
def maximum(a: Poly, b: Poly) -> Formula:
    """max(a, b) is a if a >= b, and b if a <= b."""
    return every(implies(compare(x, ">=", y), compare(larger(a, b), "==", x)) for x, y in ((a, b), (b, a)))


@entry
def rounding(a: Poly) -> Formula:
    """floor(a) <= a < floor(a) + 1."""
    return compare(floor(a), "<=", a) & compare(a, "<", floor(a) + 1)


@entry
def gap(a: Poly) -> Formula:
    """floor(a) <= 0 or floor(a) >= 1. A whole number is its own floor."""
    return compare(floor(a), "<=") | compare(floor(a), ">=", 1)


@entry
def largest(g: Poly) -> Formula:
    """g[i] <= max(g[i])."""
    return compare(g, "<=", at(g, argmax(g)))


@entry
def lift(g: Poly) -> Formula:
    """If min(g[i]) >= 0 then 0 <= g[i] <= sum(g[i])."""
    return implies(compare(at(g, argmax(-g)), ">="), compare(g, ">=") & compare(g, "<=", summed(g)))


@entry
def single(g: Poly) -> Formula:
    """If n <= 1 then sum(g[i]) = g[i]."""
    return implies(compare(SIZE, "<=", 1), compare(summed(g), "==", g))


@entry
def cauchy_schwarz(g: Poly, h: Poly) -> Formula:
    """sum(g[i] h[i]) ** 2 <= sum(g[i] ** 2) sum(h[i] ** 2)."""
    return compare(summed(g * h) ** 2, "<=", summed(g * g) * summed(h * h))


@entry
def nearest(e: Poly, q: Poly) -> Formula:
    """If project(q[i]) = q[i] for all i, then sum((e[i] - y[i]) (q[i] - y[i])) <= 0 for y[i] = project(e[i])."""
    y = projected(e)
    return implies(for_all(compare(projected(q), "==", q)), compare(summed((e - y) * (q - y)), "<="))


@entry
def first_count(k: Poly, f: Poly) -> Formula:
    """For k in nat and a Boolean f[i]: sum(first(k, f[i])) = min(k, sum(f[i]))."""
    if k.indexed or f.sort is not Sort.BOOLEAN:
        return TRUE
    return implies(_natural(k), compare(summed(f * early(k, f)), "==", -larger(-k, -summed(f))))


@entry
def exp_tangent(a: Poly) -> Formula:
    """exp(a) > 0, and exp(a) >= 1 + a, strictly unless a = 0."""
    return _positive(exp(a)) & compare(exp(a), ">=", a + 1) & (compare(a, "==") | compare(exp(a), ">", a + 1))


@entry
def exp_order(a: Poly, b: Poly) -> Formula:
    """exp(a) and exp(b) are in the same order as a and b."""
    return _same_order(a, b, exp(a), exp(b))


@entry
def exp_convex(a: Poly, b: Poly, s: Poly) -> Formula:
    """If 0 <= s <= 1 then exp(sa + (1 - s) b) <= s exp(a) + (1 - s) exp(b)."""
    chord = compare(exp(s * a + (1 - s) * b), "<=", s * exp(a) + (1 - s) * exp(b))
    return implies(compare(s, ">=") & compare(s, "<=", 1), chord)


@entry
def exp_ln(a: Poly) -> Formula:
    """If a > 0 then exp(ln(a)) = a."""
    return implies(_positive(a), compare(exp(ln(a)), "==", a))


@entry
def ln_order(a: Poly, b: Poly) -> Formula:
    """If a, b > 0 then ln(a) and ln(b) are in the same order as a and b."""
    return implies(_positive(a, b), _same_order(a, b, ln(a), ln(b)))


@entry
def ln_product(a: Poly, b: Poly) -> Formula:
    """If a, b > 0 then ln(ab) = ln(a) + ln(b)."""
    return implies(_positive(a, b), compare(ln(a * b), "==", ln(a) + ln(b)))


@entry
def ln_tangent(a: Poly, b: Poly) -> Formula:
    """If a, b > 0 then b (ln(a) - ln(b)) <= a - b, strictly unless a = b."""
    slack = a - b - b * (ln(a) - ln(b))
    return implies(_positive(a, b), compare(slack, ">=") & (compare(a, "==", b) | _positive(slack)))


@entry
def harmonic_step(a: Poly, b: Poly) -> Formula:
    """For a, b in nat: a (H(a) - H(b)) >= a - b, with equality if a = b + 1; and H keeps their order."""
    rise = a * (harmonic(a) - harmonic(b))
    exact = implies(compare(a, "==", b + 1), compare(rise, "==", 1))
    order = _same_order(a, b, harmonic(a), harmonic(b))
    return implies(_natural(a) & _natural(b), compare(rise, ">=", a - b) & exact & order)


@entry
def harmonic_log(a: Poly) -> Formula:
    """For a in nat: ln(a + 1) <= H(a) <= 1 + ln(a), where ln(0) counts as 0."""
    return implies(_natural(a), compare(ln(a + 1), "<=", harmonic(a)) & compare(harmonic(a), "<=", ln(a) + 1))


@entry
def enclosure(c: Poly, bits: Poly) -> Formula:
    """A constant lies in the ball that Arb computes for it at a given precision."""
    low, high = enclose(c, max(2, int(bits.constant or 0)))
    return compare(low, "<=", c) & compare(c, "<=", high)


@entry
def taylor(f: Poly, v: Poly, a: Poly, order: Poly) -> Formula:
    """Taylor's theorem for f(v) around a: somewhere between a and v, f is not smooth or the remainder is exact."""
    if not v.atoms or v != v.atoms[0].poly:
        raise OutOfReach("Taylor's theorem needs a variable")
    point, series, smooth_there = expansion(f, v.atoms[0], a, int(order.constant or 0))
    between = (compare(a, "<=", point) & compare(point, "<=", v)) | (compare(v, "<=", point) & compare(point, "<=", a))
    return between & implies(smooth_there, compare(f, "==", series))
