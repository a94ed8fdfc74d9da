"""Taking logs of both sides, which turns a chain of multiplicative bounds into a linear one."""

from __future__ import annotations

from collections.abc import Iterator

from gmpy2 import mpq

from ...kernel.formulas import Relation, compare, implies, some
from ...kernel.functions import exp, ln
from ...kernel.terms import SIZE, Monomial, Poly, product, term, total
from ..algebra import Application, booleans, exp_part, has_common_atom, has_sum, with_bit
from ..bounds import Bounds
from ..cancelling import cancelled
from ..facts import Fact, incidental, rule
from ..knowledge import Occurrence
from ..logs import all_positive, expansions, is_negative, log_of_product, pieces
from ..prices import DETOUR, REWRITE, STEP
from ..search import Search

MAX_SIDE_TERMS = 16
MAX_CASES = 3
MAX_FACTORS = 5


def of_exponentials(search: Search) -> None:
    search.later(2 * STEP, _of_exponentials)


def _of_exponentials(search: Search) -> None:
    for fact in search.known:
        if not fact.incidental and any(each.kind == "exp" for each in fact.atoms):
            search.later(0, _add_logs, fact)


def of_denial(search: Search, denial: Fact) -> None:
    if any(each.kind in ("exp", "ln") for each in denial.atoms):
        search.later(2 * STEP, _restate, denial)


def _restate(search: Search, denial: Fact) -> None:
    using = search.denials[denial]
    if not search.is_first(_restate, denial):
        return
    if any(each.kind == "exp" for each in denial.atoms):
        for fact in _of_both_sides(search, denial):
            if not fact.incidental and (simpler := search.bounds.simplify(fact)) and len(simpler.literals) == 1:
                search.is_first(_restate, simpler)
                search.deny(simpler, using)
            else:
                search.add(fact)
    search.later(REWRITE if _has_hidden_sum(denial) else DETOUR, _exponentiate, denial)


def _has_hidden_sum(fact: Fact) -> bool:
    return any(each.kind == "sum" for poly in fact.polys for each in poly.nested_atoms())


def _exponentiate(search: Search, denial: Fact) -> None:
    for fact in exponentiated(denial):
        for clause in fact.clauses():
            guarded = denial.giving(some(each for each in clause.literals if ~each != denial.formula), clause)
            if len(guarded.literals) == len(clause.literals) - 1 > 0 and (plain := search.unguarded(guarded)):
                search.is_first(_restate, plain)
                search.restate(denial, plain, price=search.doubt(*plain.reasons))
            else:
                search.add(clause)


def of_argument(search: Search, application: Application) -> None:
    """A relevant logarithm is a sum of plainer ones, and is bounded by the logs of the facts about its argument."""
    if application.function == "ln":
        search.later(STEP, _expand, application.argument)


def _expand(search: Search, argument: Poly) -> None:
    if not cancelled(ln(argument), search.bounds).reasons:
        search.add(*expansions(argument, search.bounds))
    for piece in pieces(argument, search.bounds):
        search.notice(Application("ln", piece))
    for each in argument.atoms:
        if each.kind == "sum" or each.index:
            search.watch(each, _on_comparison)


def _on_comparison(search: Search, found: Occurrence) -> None:
    fact = found.fact
    if (fact.incidental and not fact.about_sum) or any(each.kind == "ln" for each in fact.atoms):
        return
    if len(found.literal.poly.atoms) > 1:
        search.later(REWRITE * (1 + fact.incidental + max(0, len(fact.monomials) - 2)), _add_logs, fact)


def _add_logs(search: Search, fact: Fact) -> None:
    if search.is_first(_add_logs, fact):
        search.add(*_of_both_sides(search, fact))


def _of_both_sides(search: Search, fact: Fact) -> Iterator[Fact]:
    shapes = {frozenset(each.args[0].terms) for each in search.atoms if each.kind == "ln"}
    search.budget.spend(100 * fact.size)
    for literal in fact.literals:
        if literal.op != "!=" and any(each.kind in ("exp", "sum") or each.index for each in literal.poly.atoms):
            for case, plain in _cases(fact, literal):
                for lesser, greater in _sides(plain, shapes, search.bounds):
                    yield from _logs(case, plain, lesser, greater, search.bounds)
                    # A lemma may fit a factor as it stands, before its logarithm is taken apart.
                    for piece in (*pieces(lesser, search.bounds), *pieces(greater, search.bounds)):
                        if len(piece.terms) > 2 and search.context.lemmas:
                            search.later(STEP, Search.notice, Application("ln", piece))


def _cases(fact: Fact, literal: Relation) -> Iterator[tuple[Fact, Relation]]:
    """The clause once for each value of the comparison's Booleans."""
    found = booleans(literal.poly)
    if not found:
        yield fact, literal
    if not found or len(found) > MAX_CASES:
        return
    for value in (False, True):
        plain = with_bit(literal, found[0], value)
        if isinstance(plain, Relation):
            other = compare(found[0].poly, "==" if value else "!=")
            yield from _cases(
                fact.giving(some([other, *(plain if each is literal else each for each in fact.literals)])), plain
            )


def _sides(literal: Relation, shapes: set[frozenset[Monomial]], bounds: Bounds) -> Iterator[tuple[Poly, Poly]]:
    """Ways to read the comparison as one product against another. `shapes` are those of known logarithms."""
    poly = literal.poly
    if not 1 < len(poly.terms) <= MAX_SIDE_TERMS:
        return
    groups = {exp_part(monomial): None for monomial in poly.terms}
    if len(groups) == 2:
        first, second = (Poly({m: c for m, c in poly.terms.items() if exp_part(m) == each}) for each in groups)
        if min(len(first.terms), len(second.terms)) > 1:
            for one, other in ((first, second), (second, first)):
                if sign := bounds.sign(one, strict=False):
                    yield (-other, one) if sign[0] > 0 else (-one, other)
                    break
    for monomial, coefficient in poly.terms.items():
        alone = term(monomial, coefficient)
        rest = poly - alone
        rivals = (
            m for m, c in rest.terms.items() if exp_part(m) == monomial or (exp_part(m) == m and c * coefficient > 0)
        )
        is_alone = exp_part(monomial) == monomial and next(rivals, None) is None
        without_exp = exp_part(monomial) and (is_alone or not any(each.kind == "exp" for each in rest.atoms))
        is_product = len(rest.terms) == 1 or has_common_atom(rest, apart_from=monomial) or without_exp
        sign = bounds.sign(alone, strict=False) if is_product or frozenset(rest.terms) in shapes else None
        if sign and not is_negative(rest * -sign[0], bounds):
            yield (-rest, alone) if sign[0] > 0 else (-alone, rest)
            if len(rest.terms) == 1:
                return


def _logs(fact: Fact, literal: Relation, lesser: Poly, greater: Poly, bounds: Bounds) -> Iterator[Fact]:
    low, high = pieces(lesser, bounds), pieces(greater, bounds)
    others = some(each for each in fact.literals if each != literal)
    gap, reasons = cancelled(total(map(ln, high)) - total(map(ln, low)), bounds)
    steps = *log_of_product(low), *log_of_product(high), rule("ln_order", lesser, greater)
    yield fact.giving(others | implies(all_positive((*low, *high)), compare(gap, literal.op)), *steps, *reasons)
    for side, opposite in ((high, low), (low, high))[: 1 + (literal.op == "==")]:
        for position, part in enumerate(side):
            if not bounds.sign(part, strict=True):
                # A side that is above a positive one is positive, and so then is its last factor.
                rest = side[:position] + side[position + 1 :]
                why = *log_of_product(opposite), *log_of_product(rest), rule("product", -part, product(rest))
                yield incidental(others | implies(all_positive((*opposite, *rest)), compare(part, ">")), fact, *why)


def exponentiated(fact: Fact) -> Iterator[Fact]:
    """The other way: a comparison of a few logarithms says that one product exceeds another."""
    if len(fact.literals) != 1:
        return
    for _, plain in _cases(fact, fact.literals[0]):
        logs = {each: c for each in plain.poly.atoms if each.kind == "ln" and (c := plain.poly.terms.get(((each, 1),)))}
        # Around a sum, any other logarithm may go into the exponent.
        of_sums = {each: c for each, c in logs.items() if has_sum(each.args[0]) or each.args[0] == SIZE}
        is_about_sums = any(has_sum(each.args[0]) for each in logs)
        if is_about_sums and any(each.kind == "ln" and each not in logs for each in plain.poly.atoms):
            logs = of_sums
        unit = min(map(abs, logs.values()), default=1)
        rest = (plain.poly - total(each.poly * c for each, c in logs.items())) * (1 / mpq(unit))
        counts = {each.args[0]: c / unit for each, c in logs.items()}
        is_small = (
            all(k.denominator == 1 for k in counts.values()) and 2 <= sum(map(abs, counts.values())) <= MAX_FACTORS
        )
        if (
            is_small
            and plain.op != "!="
            and (logs is of_sums or not any(each.kind in ("ln", "exp") for each in rest.atoms))
        ):
            high, low = ([a for a, k in counts.items() for _ in range(int(k * side))] for side in (1, -1))
            low.append(exp(-rest))
            order = rule("exp_tangent", -rest), rule("ln_order", product(low), product(high))
            conclusion = compare(product(high), plain.op, product(low))
            yield incidental(
                implies(plain & all_positive(counts), conclusion), *log_of_product(low), *log_of_product(high), *order
            )
