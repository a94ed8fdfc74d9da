"""Splitting into cases, in each of which the facts lose some of their conditions and Booleans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...kernel.formulas import FALSE, Formula, Relation, compare
from ...kernel.terms import Atom, Poly, Sort
from ..agenda import Steps
from ..algebra import booleans, with_bit
from ..cancelling import cancelled
from ..facts import Fact, from_ledger
from ..prices import AT_ONCE, DETOUR, GAMBLE, LAST_RESORT, REWRITE, STEP
from ..search import Context, Search, refuting
from .basics import tested

MAX_MAXIMA, MAX_PREMISES = 4, 2
# A case is no harder than the whole, so a split gets more work than the search that made it: far more if it is needed.
PATIENCE, PATIENCE_IF_NEEDED, PATIENCE_IF_DOUBTFUL = 6, 24, 3


class Alternative(NamedTuple):
    """A supposition, and the denial and the facts as they then read."""

    supposed: Fact
    denial: Sequence[Fact]
    facts: Sequence[Fact]


def split(
    search: Search, price: float, cases: Iterable[Alternative], context: Context, *reasons: Fact, patience: float
) -> None:
    """Refute each case. Logic or the `reasons` show that one of them holds."""

    def steps() -> Steps:
        branches = []
        for supposed, denial, facts in cases:
            narrowed = replace(context, facts=tuple(facts))
            found = yield from refuting(
                denial, narrowed if supposed in denial else narrowed.supposing(supposed), search.budget
            )
            if not found:
                return None
            branches.append(Fact(~supposed.formula, (found,), discharges=(supposed,)))
        return Fact(FALSE, (*branches, *reasons))

    search.pursue(price, steps(), search.tell, patience=patience)


def either(search: Search, *suppositions: Formula) -> list[Alternative]:
    return [Alternative(Fact(each, supposed=True), search.denial, search.context.facts) for each in suppositions]


def on_disequality(search: Search) -> None:
    """An equation is two inequalities."""
    for fact in reversed(search.denial):
        literal = fact.formula
        if isinstance(literal, Relation) and literal.op == "!=" and any(each.sort for each in fact.atoms):
            others = [each for each in search.denial if each is not fact]
            sides = [Fact(compare(literal.poly, op), supposed=True) for op in ("<", ">")]
            cases = [Alternative(side, [*others, side], search.context.facts) for side in sides]
            split(search, STEP, cases, search.context, fact, patience=PATIENCE)
            return


def on_booleans(search: Search) -> None:
    """One that selects among the goal's numbers or, later, among those of a fact about them."""
    context = search.context.within(on_booleans)
    if selectors := _selectors(search, search.denial):
        price = 0 if on_booleans in search.context.inside else STEP + REWRITE
        split(search, price, _by_value(search, selectors[0]), context, patience=PATIENCE_IF_NEEDED)
    elif selectors := _selectors(search, _related(search)):
        count = _count(*selectors[0].args)
        if not count or search.is_first(_count, count):
            split(search, STEP if count else GAMBLE, _by_value(search, selectors[0]), context, patience=PATIENCE)


def _count(*polys: Poly) -> Atom | None:
    """The whole number, such as t, that is all that a guard speaks of. One split on it is enough."""
    atoms = [each for poly in polys for each in poly.atoms]
    return atoms[0] if len(atoms) == 1 and atoms[0].sort is Sort.WHOLE and not atoms[0].indexed else None


def _related(search: Search) -> list[Fact]:
    """The file's facts that share two numbers with the goal, those that share most first."""
    wanted = {each for fact in search.denial for each in fact.atoms if each.sort is not Sort.BOOLEAN}
    stated = (fact for fact in search.known if not fact.incidental and fact not in search.denial)
    shared = {fact: len(wanted.intersection(fact.atoms)) for fact in stated}
    return sorted((fact for fact in shared if shared[fact] > 1), key=lambda fact: -shared[fact])


def _selectors(search: Search, facts: Iterable[Fact]) -> list[Atom]:
    """Those that are not decided. A case for one index would say nothing of a sum."""
    has_sum = any(fact.about_sum for fact in search.denial)
    mixed = [poly for fact in facts for poly in fact.polys if len(booleans(poly)) < len(poly.atoms)]
    selectors = [each for poly in mixed for each in booleans(poly) if not (each.indexed and has_sum)]
    return sorted((each for each in selectors if not search.bounds.only_value(each)), key=lambda each: each.indexed)


def _by_value(search: Search, selector: Atom) -> Iterator[Alternative]:
    for value in (True, False):
        supposed = Fact(compare(selector.poly, "!=" if value else "=="), supposed=True)
        denial = [_given(fact, selector, value, supposed) for fact in search.denial]
        facts = [_given(fact, selector, value, supposed) for fact in search.context.facts]
        if selector.indexed:
            # A fact that is read for one index only no longer says anything of the others.
            facts += search.context.facts
        if test := tested(selector):
            facts.append(Fact(test if value else ~test, (supposed,)))
        yield Alternative(supposed, denial, facts)


def on_maximum(search: Search) -> None:
    """Which of two terms is the larger: in the goal, or else in a scalar that an equation or a related fact has."""
    if not search.target or search.context.inside.count(on_maximum) >= MAX_MAXIMA or _selectors(search, search.denial):
        return
    settings = [fact for fact in search.known if not fact.incidental and [each.op for each in fact.literals] == ["=="]]
    own, others = _maxima(search, [search.target]), _maxima(search, [*settings, *_related(search)])
    # A clipped rate comes first. Splitting on a scale such as max(a, b) before it would double the work.
    clipped = [each for each in _maxima(search, settings) if not each.indexed and _has_a_fixed_side(each)]
    factor = next(iter((*clipped, *own, *(each for each in others if not each.indexed))), None)
    if not factor:
        return
    lead = factor.args[0] - factor.args[1]
    if _count(lead) and not search.is_first(_count, _count(lead)):
        return
    # A guard such as max(t, 1) is always worth it. One that a line of the user's speaks of may be meant as a whole.
    if (not factor.indexed and lead.sort is Sort.WHOLE) or (own and on_maximum in search.context.inside):
        price, patience = (2 * AT_ONCE, PATIENCE_IF_NEEDED) if own else (DETOUR + STEP, PATIENCE_IF_DOUBTFUL)
    else:
        price, patience = GAMBLE if factor in others else DETOUR, PATIENCE_IF_DOUBTFUL
    cases = either(search, compare(lead, ">="), compare(lead, "<"))
    split(search, price, cases, search.context.within(on_maximum), patience=patience)


def _has_a_fixed_side(maximum: Atom) -> bool:
    return any(side.constant for side in maximum.args)


def _maxima(search: Search, facts: Iterable[Fact]) -> list[Atom]:
    """Those that are not decided, innermost first."""
    polys = [cancelled(poly, search.bounds).poly for fact in facts for poly in fact.polys]
    return [each for poly in polys for each in reversed(list(_outside_sums(poly))) if each.kind == "max"]


def _outside_sums(poly: Poly) -> Iterator[Atom]:
    """Atoms at any depth, but for those whose index a sum binds."""
    for each in poly.atoms:
        yield each
        for arg in each.args:
            yield from (inner for inner in _outside_sums(arg) if each.kind != "sum" or not inner.indexed)


def on_members(search: Search) -> None:
    """Which of a few values a number of the goal has."""
    if not search.target:
        return
    atoms = {each for poly in search.target.polys for each in _outside_sums(poly) if each.sort is not Sort.BOOLEAN}
    for fact in search.known:
        is_listing = len(fact.literals) > 1 and len(fact.atoms) == 1 and all(each.op == "==" for each in fact.literals)
        if is_listing and fact.atoms[0] in atoms and not search.bounds.only_value(fact.atoms[0]):
            price = 0 if on_members in search.context.inside else 2 * STEP
            context = search.context.within(on_members)
            split(search, price, either(search, *fact.literals), context, fact, patience=PATIENCE)
            return


def on_zero(search: Search) -> None:
    """Under a root or a logarithm, a count such as t often needs its own argument when it is 0."""
    if not search.target or on_zero in search.context.inside:
        return
    functions = [each for each in search.target.atoms if each.kind in ("sqrt", "ln", "over")]
    vanishing = (function.args[-1] for function in functions if () not in function.args[-1].terms)
    for each in dict.fromkeys(inner for argument in vanishing for inner in argument.atoms):
        is_count = each.kind == "var" and each.sort is Sort.WHOLE and not each.indexed
        if is_count and (end := search.bounds.lower(each.poly)) and end.value == 0 and search.is_first(_count, each):
            cases = either(search, compare(each.poly, "<="), compare(each.poly, ">=", 1))
            context = search.context.within(on_zero)
            split(search, GAMBLE + STEP, cases, context, from_ledger("gap", each.poly), patience=PATIENCE_IF_DOUBTFUL)


def _given(fact: Fact, selector: Atom, value: bool, supposed: Fact) -> Fact:
    return fact.giving(with_bit(fact.formula, selector, value), supposed) if selector in fact.atoms else fact


def on_premise(search: Search) -> None:
    if search.context.inside.count(on_premise) < MAX_PREMISES and not _selectors(search, search.denial):
        search.later(DETOUR, _choose_premise, (*_related(search), *search.known))


def _choose_premise(search: Search, stated: Sequence[Fact]) -> None:
    """Whether the premise of a related claim holds, if the examples leave that open."""
    atoms = {each for fact in search.relevant for each in fact.atoms}
    has_sum = any(fact.about_sum for fact in search.denial)
    for fact in stated:
        if len(fact.literals) == 2 and not fact.incidental and len(fact.atoms) > 1 and not atoms.isdisjoint(fact.atoms):
            guard = fact.literals[0]
            is_decided = search.examples.always(guard) or search.examples.always(~guard)
            places = (each.index.largest for each in guard.poly.atoms if each.index and each.index.largest)
            is_about_all = any(each.sort is Sort.BOOLEAN for each in places) or (guard.poly.indexed and has_sum)
            if not is_decided and not is_about_all and search.bounds.simplify(fact) is fact:
                price = DETOUR if search.examples.exist else LAST_RESORT - DETOUR
                cases = _by_premise(search, guard)
                split(search, price, cases, search.context.within(on_premise), patience=PATIENCE_IF_DOUBTFUL)
                return


def _by_premise(search: Search, guard: Relation) -> Iterator[Alternative]:
    for side in (guard, ~guard):
        supposed = Fact(side, supposed=True)
        decided = [
            fact.with_literal(literal, FALSE, supposed)
            for fact in search.context.facts
            for literal in fact.literals
            if literal == ~side
        ]
        yield Alternative(supposed, search.denial, [*decided, *search.context.facts])
