"""Refutations: the kernel accepts only true ones, and the prover finds one wherever z3 sees a contradiction."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

import pytest
from gmpy2 import mpq
from hypothesis import given, settings
from hypothesis import strategies as st
from regretproof.base.budget import Budget, Exhausted
from regretproof.kernel.arithmetic import EVIDENT, Apart, Bit, Combination, Split, refutes
from regretproof.kernel.formulas import FALSE, Junction, Relation, compare, every, implies, relations, some
from regretproof.kernel.functions import is_nonnegative, is_zero
from regretproof.kernel.terms import ONE, OutOfReach, Poly, Sort, atom, total
from regretproof.prove.certifying import refutation
from regretproof.prove.solving import Solvers
from support.terms import UNKNOWNS, holds

A, B, C = (UNKNOWNS[name] for name in "abc")
BITS = [C, is_zero(A), is_nonnegative(A - B)]
SOLVERS = Solvers()
POINTS = [
    {"n": Fraction(1), "a": Fraction(a), "b": Fraction(b), "c": Fraction(c)}
    for a, b, c in product(["-1", "0", "1/2", "1"], ["-1", "0", "1"], [0, 1])
]

monomials = st.sampled_from([ONE, ONE, A, A, B, B, A * B, *BITS, C * A, C * BITS[1], BITS[2] * B, C * BITS[2] * A])
polys = st.lists(st.builds(Poly.__mul__, monomials, st.sampled_from([1, -1, 2, -2])), min_size=1, max_size=3).map(total)
comparisons = st.builds(compare, polys, st.sampled_from([">=", ">", "==", "!="]))
formulas = st.recursive(
    comparisons,
    lambda inner: st.lists(inner, min_size=2, max_size=3).flatmap(lambda p: st.sampled_from([some(p), every(p)])),
    max_leaves=4,
)
problems = st.lists(formulas, min_size=3, max_size=9)


def found(problem):
    return refutation(problem, Budget())


def size(tree):
    return 1 if isinstance(tree, Combination) else 1 + sum(map(size, list(vars(tree).values())[1:]))


def adding(*parts):
    return Combination(tuple(zip(parts[::2], parts[1::2], strict=True)))


def is_met_somewhere(problem):
    return any(holds(every(problem), point) for point in POINTS)


@settings(max_examples=120)
@given(problems)
def test_a_refutation_is_found_just_where_z3_sees_a_contradiction(problem):
    with SOLVERS.borrowed() as solver:
        is_contradictory = solver.core(problem, Budget()) is not None
    tree = found(problem)
    assert (tree is not None) == is_contradictory
    assert tree is None or refutes(tree, problem)


@settings(max_examples=50)
@given(problems, formulas)
def test_a_refutation_survives_more_facts_and_never_fits_what_can_be_met(problem, other):
    tree = found(problem) or EVIDENT
    assert refutes(tree, [other, *reversed(problem)]) or not refutes(tree, problem)
    for place in range(len(problem)):
        changed = [*problem[:place], other, *problem[place + 1 :]]
        assert not (refutes(tree, changed) and is_met_somewhere(changed))


@settings(max_examples=60)
@given(st.lists(formulas, min_size=1, max_size=3), st.data())
def test_no_tree_refutes_what_holds_at_a_point(problem, data):
    point = data.draw(st.sampled_from(POINTS))
    problem = [each if holds(each, point) else ~each for each in problem]
    mentioned = [each for formula in (*problem, compare(A, ">")) for each in relations(formula)]
    cited = st.sampled_from(mentioned + [~each for each in mentioned])
    trees = st.recursive(
        st.builds(Combination, st.lists(st.tuples(st.integers(-2, 2), cited), max_size=3).map(tuple)),
        lambda inner: (
            st.builds(Split, cited, inner, inner)
            | st.builds(Apart, cited.map(lambda each: each.poly), inner, inner)
            | st.builds(Bit, st.sampled_from([each.atoms[0] for each in (*BITS, A)]), inner, inner)
        ),
        max_leaves=4,
    )
    assert not refutes(data.draw(trees), problem)


POSITIVE, AT_LEAST_0, AT_MOST_0 = compare(A, ">"), compare(A, ">="), compare(A, "<=")
AT_LEAST_1, AT_MOST_1, NONZERO = compare(A, ">=", 1), compare(A, "<=", 1), compare(A, "!=")
NEGATIVE = compare(A, "<")
SQUEEZED = Apart(A, EVIDENT, EVIDENT)


@pytest.mark.parametrize(
    ("tree", "problem"),
    [
        (EVIDENT, [FALSE]),
        (EVIDENT, [POSITIVE, implies(POSITIVE, compare(B, ">") & NONZERO), ~NONZERO | compare(B, "<=")]),
        (adding(1, AT_LEAST_1, 1, AT_MOST_0), [AT_LEAST_1, AT_MOST_0]),
        (adding(mpq(1, 2), POSITIVE, mpq(1, 2), NEGATIVE), [POSITIVE, NEGATIVE]),
        (adding(-1, ~NONZERO, 1, POSITIVE), [POSITIVE, ~NONZERO]),
        (SQUEEZED, [NONZERO, AT_LEAST_0, AT_MOST_0]),
        (Bit(C.atoms[0], EVIDENT, EVIDENT), [compare(C, ">", 1)]),
        (Bit(is_zero(A).atoms[0], EVIDENT, EVIDENT), [compare(is_zero(A), ">"), NONZERO]),
        (Bit(C.atoms[0], adding(1, compare(C * A, ">"), 1, AT_MOST_0), EVIDENT), [compare(C * A, ">"), AT_MOST_0]),
    ],
)
def test_each_kind_of_node_is_accepted(tree, problem):
    assert refutes(tree, problem)


@pytest.mark.parametrize(
    ("tree", "problem"),
    [
        (EVIDENT, []),
        (None, [POSITIVE]),
        (adding(1, AT_LEAST_1, 1, AT_MOST_0), [AT_LEAST_1]),
        (adding(1, AT_LEAST_1, 1, AT_MOST_0), [AT_LEAST_1, AT_MOST_0 | compare(B, ">")]),
        (adding(1, AT_LEAST_1), [AT_LEAST_1]),
        (adding(1, AT_LEAST_0, 1, AT_MOST_0), [AT_LEAST_0, AT_MOST_0]),
        (adding(1, POSITIVE, 1, AT_MOST_1), [POSITIVE, AT_MOST_1]),
        (adding(0, POSITIVE), [POSITIVE]),
        (adding(1, POSITIVE, -1, POSITIVE), [POSITIVE]),
        (adding(1, NONZERO, 1, NEGATIVE), [NONZERO, NEGATIVE]),
        (adding(1.0, AT_LEAST_1, 1.0, AT_MOST_0), [AT_LEAST_1, AT_MOST_0]),
        (adding(float("nan"), POSITIVE), [POSITIVE]),
        (SQUEEZED, [AT_LEAST_0, AT_MOST_0]),
        (SQUEEZED, [NONZERO, AT_LEAST_0]),
        (SQUEEZED, [NONZERO, AT_MOST_0]),
        (Split(POSITIVE, EVIDENT, EVIDENT), [POSITIVE]),
        (Split(POSITIVE, EVIDENT, EVIDENT), [AT_MOST_0]),
        (Bit(A.atoms[0], EVIDENT, EVIDENT), [compare(A, ">", 1)]),
        (Bit(UNKNOWNS["k"].atoms[0], EVIDENT, EVIDENT), [compare(UNKNOWNS["k"], ">", 1)]),
        (Bit(C.atoms[0], EVIDENT, EVIDENT), [compare(C, ">")]),
        (Bit(C.atoms[0], EVIDENT, EVIDENT), [compare(C, "<", 1)]),
    ],
)
def test_a_faulty_refutation_is_rejected(tree, problem):
    assert not refutes(tree, problem)


def test_a_forged_atom_is_no_boolean():
    problem = [compare(A, ">", 1)]
    for forged in (replace(A.atoms[0], sort=Sort.BOOLEAN), atom("sqrt", A, sort=Sort.BOOLEAN).atoms[0]):
        assert not refutes(Bit(forged, EVIDENT, EVIDENT), problem)


def test_a_forged_test_does_not_speak_for_a_real_one():
    real = is_zero(A).atoms[0]
    forged = replace(real, args=(B,))
    assert not refutes(Bit(forged, EVIDENT, EVIDENT), [compare(real.poly, ">"), compare(B, "!=")])


@pytest.mark.parametrize("relation", [Relation(A, "<"), Relation(Poly({((A.atoms[0], -1),): mpq(1)}), ">")])
def test_a_split_on_a_malformed_relation_is_refused(relation):
    with pytest.raises(OutOfReach):
        refutes(Split(relation, EVIDENT, EVIDENT), [POSITIVE])


def test_a_deep_tree_needs_no_stack():
    tree = adding(1, AT_LEAST_1, 1, AT_MOST_0)
    for _ in range(5000):
        tree = Split(AT_LEAST_1, tree, EVIDENT)
    assert refutes(tree, [AT_LEAST_1, AT_MOST_0])


def test_a_narrow_gap_is_no_contradiction():
    tiny = mpq(1, 2**300)
    gap = [compare(A, ">", B), compare(A, "<", B + tiny)]
    assert found(gap) is None
    closed = [*gap, compare(A, ">=", B + 2 * tiny) | compare(A, "==", B)]
    assert refutes(found(closed), closed)


def unknowns(count):
    return [atom("var", name=f"v{number}") for number in range(count)]


def test_a_chain_of_orders_takes_a_tree_of_linear_size():
    v = unknowns(60)
    pairs = list(zip(v[::2], v[1::2], strict=True))
    problem = [compare(v[0], ">=", v[1]), compare(v[-2], "<", v[-1])]
    for (a, b), (c, d) in pairwise(pairs):
        problem += (implies(compare(a, op, b), compare(c, op, d)) for op in (">", "=="))
    tree = refutation(problem, Budget(10_000_000))
    assert refutes(tree, problem) and size(tree) < 12 * len(pairs)


def test_cases_that_do_not_matter_are_left_out():
    idle = [compare(each, ">", 1) | compare(each, "<", -1) for each in unknowns(30)]
    assert size(found([*idle, compare(A, ">", 1) | compare(A, "<", -1), ~NONZERO])) == 3


def test_the_search_keeps_to_its_budget():
    with pytest.raises(Exhausted):
        refutation([Junction(False, (POSITIVE, NEGATIVE)), ~NONZERO], Budget(1))
