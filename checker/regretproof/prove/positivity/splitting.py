"""From contradictory formulas to a proof, by cases that are each simpler than the whole.

Each case ends in a tautology, a short line of its own, that follows by linear arithmetic from a few rules and from the
tautologies of its own cases. A step only proposes rules and cases: the linear solver says which of them were needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, product
from typing import NamedTuple

from ...base.budget import Budget
from ...kernel.arithmetic import implied_by
from ...kernel.derivations import Use
from ...kernel.formulas import TRUE, Formula, Junction, Relation, compare, every, rebuilt_formula, some
from ...kernel.ledger import LEDGER
from ...kernel.terms import MAX_POWER, ZERO, Atom, Poly, Sort, divided, term
from ..algebra import exact_quotient, exponent, factors, with_bit
from ..facts import Fact, rule
from ..solving import Solvers
from .identities import Identities

MAX_DEPTH = 40
MAX_LENGTH = 600
MAX_SLOPES = 3
# The number of monomials in an identity that is tried before an unknown is eliminated, and in one that is tried last.
SMALL, LARGE = 60, 500
_SIGNS = (">", "<", "==")


class _Reduction(NamedTuple):
    """By the rules, the formulas imply one of the cases."""

    rules: Sequence[Use]
    cases: Sequence[Formula]


class Splitter:
    """`contradict` is a quick guess whether some formulas cannot hold together, by which each case is trimmed."""

    def __init__(self, contradict: Callable[[list[Formula]], bool], solvers: Solvers, budget: Budget) -> None:
        self._contradict, self._solvers, self._budget = contradict, solvers, budget
        self._shown: list[Fact] = []

    def denial(self, formula: Formula, above: tuple[set[Formula], ...] = ()) -> Fact | None:
        """A tautology: that some parts of the conjunction, a case of those `above`, do not hold together."""
        parts = list(formula.parts) if isinstance(formula, Junction) and formula.conjunctive else [formula]
        if known := self._linearly(parts, [], self._shown):
            return known
        if len(above) > MAX_DEPTH or Fact(formula).length > MAX_LENGTH:
            return None
        # Trimming may undo the steps that led here.
        if above and set(fewer := self.trimmed(parts)) not in above:
            parts = fewer
        for step in _steps(parts, self._budget):
            cases: list[Fact] = []
            for case in step.cases:
                if not (denied := self.denial(case, (*above, set(parts)))):
                    break
                cases.append(denied)
            if len(cases) == len(step.cases) and (found := self._linearly(parts, step.rules, cases)):
                self._shown.append(found)
                return found
        return None

    def trimmed(self, parts: list[Formula]) -> list[Formula]:
        """As few as still contradict each other. The sign of an unknown stays with it: that makes proofs shorter."""
        signs = [each for each in parts if _is_sign(each)]
        needed: list[Formula] = []
        pending = [sorted((each for each in parts if each not in signs), key=lambda each: Fact(each).length)]
        while pending:
            group = pending.pop()
            if not group or self._contradict([*signs, *needed, *chain(*pending)]):
                continue
            if len(group) == 1:
                needed += group
            else:
                pending += group[: len(group) // 2], group[len(group) // 2 :]
        atoms = {each for bit in Fact(every(needed)).atoms for each in _with_tested(bit)}
        return [*needed, *(each for each in signs if atoms.issuperset(Fact(each).atoms))]

    def _linearly(self, parts: Sequence[Formula], rules: Sequence[Use], lemmas: Sequence[Fact]) -> Fact | None:
        reasons: dict[Formula, Use | Fact] = {LEDGER[str(use.name)](*use.terms): use for use in rules}
        reasons |= {lemma.formula: lemma for lemma in lemmas}
        formulas = [*parts, *reasons]
        self._budget.spend(sum(15 * Fact(each).size for each in formulas))
        with self._solvers.borrowed() as solver:
            core = solver.core(formulas, self._budget)
        if core is None:
            return None
        rebuilt_formula(every(formulas[place] for place in core))  # Raises OutOfReach where the kernel would.
        tautology = some(~parts[place] for place in core if place < len(parts))
        needed = tuple(reasons[formulas[place]] for place in core if place >= len(parts))
        if not any(isinstance(each, Use) for each in needed) and len(needed) <= 1:
            return Fact(tautology, needed)
        # What discharges its own denial is written as a line of its own.
        return Fact(tautology, needed, discharges=(Fact(~tautology, supposed=True),))


def _is_sign(formula: Formula) -> bool:
    if not isinstance(formula, Relation) or formula.op not in (">", ">="):
        return False
    first = formula.poly.atoms[0]
    return first.sort is not Sort.BOOLEAN and formula.poly in (first.poly, -first.poly)


def _with_tested(factor: Atom) -> Iterable[Atom]:
    return factor.poly.nested_atoms() if factor.sort is Sort.BOOLEAN else [factor]


def _steps(parts: list[Formula], budget: Budget) -> Iterator[_Reduction]:
    """The best one. No step loses anything, but an elimination may raise the degree too far, so one more may follow."""
    plain = [each for each in parts if isinstance(each, Relation)]
    forced = chain(
        _on_booleans(parts), _on_alternatives(parts), _on_disequalities(plain), _without_negative_powers(plain)
    )
    if step := next(forced, None):
        yield step
    elif plain:
        small = _by_an_identity(plain, SMALL, budget)
        yield from islice(chain(_by_an_equation(plain), small, _on_factors(plain), _between_bounds(plain)), 1)
        yield from islice(_by_an_identity(plain, LARGE, budget), 1)


def _replacing(parts: Sequence[Formula], old: Formula, *new: Formula) -> Formula:
    return every((*(each for each in parts if each != old), *new))


def _on_booleans(parts: list[Formula]) -> Iterator[_Reduction]:
    """The outermost first, since its test may bring in others."""
    bits = [each for each in Fact(every(parts)).atoms if each.sort is Sort.BOOLEAN]
    if bits:
        bit = max(bits, key=lambda each: len(list(each.poly.nested_atoms())))
        yield _Reduction((), [with_bit(every(parts), bit, value) & implied_by(bit, value) for value in (True, False)])


def _on_alternatives(parts: list[Formula]) -> Iterator[_Reduction]:
    for each in parts:
        if isinstance(each, Junction):
            yield _Reduction((), [_replacing(parts, each, alternative) for alternative in each.parts])


def _on_disequalities(parts: list[Relation]) -> Iterator[_Reduction]:
    for each in parts:
        if each.op == "!=":
            yield _Reduction((), [_replacing(parts, each, compare(each.poly, op)) for op in "><"])


def _signs_of_product(a: Poly, b: Poly) -> list[Use]:
    return [rule("product", b, a), *(rule("product", x, y) for x in (a, -a) for y in (b, -b))]


def _without_negative_powers(parts: list[Relation]) -> Iterator[_Reduction]:
    for each in parts:
        for factor, power in chain.from_iterable(each.poly.terms):
            if power < 0:
                scale = ((factor, -power),)
                rules = [rule("exp_tangent", exponent(scale)), *_signs_of_product(term(scale), each.poly)]
                yield _Reduction(rules, [_replacing(parts, each, compare(each.poly * term(scale), each.op))])


def _on_factors(parts: list[Relation]) -> Iterator[_Reduction]:
    for each in parts:
        if len(found := factors(each.poly)[1]) > 1:
            factor = min(found, key=lambda poly: len(poly.terms))
            if rest := exact_quotient(each.poly, factor):
                signs = zip(_SIGNS, (rest, -rest, ZERO), strict=True)
                cases = [_replacing(parts, each, compare(factor, op), compare(left, each.op)) for op, left in signs]
                yield _Reduction(_signs_of_product(factor, rest), cases)


def _degree(poly: Poly, x: Atom) -> int:
    return max((int(dict(monomial).get(x, 0)) for monomial in poly.terms), default=0)


def _leading(poly: Poly, x: Atom) -> Poly:
    """The terms with the highest power of x, divided by x."""
    highest = (x, _degree(poly, x))
    return Poly({divided(monomial, {x: 1}): c for monomial, c in poly.terms.items() if highest in monomial})


def _unknowns(parts: list[Relation]) -> list[Atom]:
    """But for the exponentials that have a fractional or a huge power."""
    pairs = [pair for each in parts for monomial in each.poly.terms for pair in monomial]
    awkward = {factor for factor, power in pairs if power.denominator != 1 or power > MAX_POWER}
    return list({factor: None for factor, _ in pairs if factor not in awkward})


def _by_an_equation(parts: list[Relation]) -> Iterator[_Reduction]:
    """Solve one that is linear in some unknown, and put the solution into the others."""

    def cost(option: tuple[Relation, Atom]) -> tuple[bool, float]:
        equation, x = option
        growth = sum(Fact(equation).length * _degree(each.poly, x) ** 2 for each in parts)
        return bool(_leading(equation.poly, x).atoms), growth

    unknowns = _unknowns(parts)
    options = [(each, x) for each in parts if each.op == "==" for x in unknowns if _degree(each.poly, x) == 1]
    if not options:
        return
    equation, x = min(options, key=cost)
    slope = _leading(equation.poly, x)
    rules = [rule("product", slope, x.poly)]
    cases = [_replacing(parts, equation, compare(slope, "=="), compare(equation.poly, "==", slope * x.poly))]
    for zero in (equation.poly, -equation.poly):
        slope = _leading(zero, x)
        case = compare(slope, ">")
        for each in parts:
            poly = each.poly
            while x in poly.atoms:
                multiple = _leading(poly, x)
                if whole := exact_quotient(multiple, slope):
                    multiple = whole
                else:
                    rules += _signs_of_product(slope, poly)
                    poly *= slope
                rules.append(rule("product", zero, multiple))
                poly -= zero * multiple
            case &= compare(poly, each.op)
        cases.append(case)
    yield _Reduction(rules, cases)


def _between_bounds(parts: list[Relation]) -> Iterator[_Reduction]:
    """An unknown that occurs only linearly exists if its lower bounds lie below its upper ones: Fourier and Motzkin."""

    def undecided(x: Atom) -> list[Poly]:
        slopes = (_leading(each.poly, x) for each in parts if x in each.poly.atoms)
        return list({slope * (slope.leading_sign / slope.content): None for slope in slopes if slope.atoms})

    linear = [x for x in _unknowns(parts) if all(_degree(each.poly, x) <= 1 for each in parts)]
    x = min(linear, key=lambda x: sum(3 + len(each.terms) for each in undecided(x)), default=None)
    if not x or len(undecided(x)) > MAX_SLOPES:
        return
    slopes = {each: _leading(each.poly, x) for each in parts if x in each.poly.atoms}
    rules, cases = [rule("product", slope, x.poly) for slope in slopes.values()], []
    for signs in product(*([compare(slope, op) for op in _SIGNS] for slope in undecided(x))):
        lower, upper, level = (
            [each for each in slopes if compare(slopes[each], op) in (TRUE, *signs)] for op in _SIGNS
        )
        case: list[Formula] = [*signs, *(each for each in parts if each not in slopes)]
        case += (compare(each.poly - slopes[each] * x.poly, each.op) for each in level)
        for low, high in product(lower, upper):
            rules += rule("product", low.poly, -slopes[high]), rule("product", high.poly, slopes[low])
            op = ">" if ">" in (low.op, high.op) else ">="
            case.append(compare(high.poly * slopes[low] - low.poly * slopes[high], op))
        cases.append(every(case))
    yield _Reduction(rules, cases)


def _by_an_identity(parts: list[Relation], size: int, budget: Budget) -> Iterator[_Reduction]:
    for rules, roots in Identities(parts, budget).up_to(size):
        zeros = [compare(root, "==") for root in roots]
        if not set(zeros) <= set(parts):
            nonzero = [rule("product", side, side) for root in roots for side in (root, -root)]
            yield _Reduction([*rules, *nonzero], [every((*parts, *zeros))])
