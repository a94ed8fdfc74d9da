"""Polynomial inequalities, proved by products and squares that the kernel can check."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from regretproof.base.budget import Budget, Exhausted
from regretproof.kernel.formulas import compare, every
from regretproof.kernel.terms import atom, total
from regretproof.language import parse
from regretproof.prove.attempts import prove_system
from regretproof.prove.generators import nonlinear
from regretproof.prove.positivity.splitting import Splitter
from regretproof.prove.solving import Solvers

REAL = " for a in real, b in real, c in real"
NOT_NEGATIVE = " for a in [0, inf), b in [0, inf), c in [0, inf)"
SCHUR = "a * (a - b) * (a - c) + b * (b - a) * (b - c) + c * (c - a) * (c - b) >= 0" + NOT_NEGATIVE
X, Y = atom("var", name="x"), atom("var", name="y")


def is_proved(claim):
    return prove_system(parse(f"lemma it: {claim}"))["it"].proved


@pytest.mark.parametrize(
    "claim",
    [
        SCHUR,
        "27 * a * b * c <= (a + b + c) ** 3" + NOT_NEGATIVE,
        "(a + b + c) * (1 / a + 1 / b + 1 / c) >= 9 for a in (0, inf), b in (0, inf), c in (0, inf)",
        "a ** 4 * b ** 2 + a ** 2 * b ** 4 + 1 >= 3 * a ** 2 * b ** 2" + REAL,
        "a ** 2 + b ** 2 <= 1 implies a + b <= sqrt(2)" + REAL,
        "a ** 2 + b ** 2 <= 1 implies a + 2 * b <= 2.24" + REAL,
        "a ** 2 + b ** 2 == 1e400 implies a + b <= 1.5e200" + REAL,
        "a ** 4 + b ** 4 <= 1e8 implies a + b <= 169" + REAL,
        "a ** 3 <= b ** 3 implies a <= b" + REAL,
        "4 * a * b * c * d <= a ** 4 + b ** 4 + c ** 4 + d ** 4" + REAL + ", d in real",
    ],
)
def test_it_is_proved(claim):
    assert is_proved(claim)


def test_the_word_of_z3_is_not_enough(impatient, monkeypatch):
    monkeypatch.setattr(nonlinear, "seem_contradictory", lambda *_, **__: True)
    assert not is_proved("a ** 2 + b ** 2 <= 1 implies a + 2 * b <= 2.236" + REAL)


def test_a_proof_that_takes_too_much_work_is_given_up(impatient, monkeypatch):
    monkeypatch.setattr(nonlinear, "WORK_OF_A_PROOF", 1000)
    monkeypatch.setattr(nonlinear, "WORK_OF_A_GUESS", 1000)
    assert not is_proved(SCHUR)


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.lists(st.integers(-2, 2), min_size=5, max_size=5), st.sampled_from([">=", "=="])), max_size=3)
)
def test_what_holds_at_a_point_is_not_denied(relations):
    """Each relation is tight at (1, 2), where rounding errors would matter."""
    monomials = X - 1, Y - 2, X * X - 1, X * Y - 2, Y * Y - 4
    polys = ((total(each * c for each, c in zip(monomials, row, strict=True)), op) for row, op in relations)
    splitter = Splitter(lambda _: False, Solvers(), Budget(300_000))
    with suppress(Exhausted):
        assert not splitter.denial(every(compare(poly, op) for poly, op in polys))
