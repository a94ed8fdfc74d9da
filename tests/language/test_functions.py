"""Every engine knows every built-in function, or declines it in so many words."""

from importlib import import_module

import pytest
from regretproof import check, parse
from regretproof.language.functions import FUNCTIONS

ENGINES = [
    "exact.program",
    "kernel.meaning",
    "states.responses",
    "coq.expressions",
    "refute.unrolling.functions",
    "sampling.float_eval",
    "testing.rounding",
]


@pytest.mark.parametrize("engine", ENGINES)
def test_each_table_is_complete(engine):
    assert import_module(f"regretproof.{engine}").BUILT_INS.keys() == FUNCTIONS.keys()


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("binomial(5, 2) == 10 and binomial(2, 5) == 0 and binomial(0, 0) == 1", "proved"),
        ("binomial(a, 2) == a * (a - 1) / 2 for a in nat", "proved"),
        ("binomial(a + 1, 3) == binomial(a, 3) + binomial(a, 2) for a in nat", "proved"),
        ("binomial(a, b) <= a ** 2 + 1 for a in nat, b in nat", "refuted"),
        ("binomial(a, 1) == a for a in [0, 1]", "undefined"),
    ],
)
def test_binomial(claim, verdict):
    assert check(parse(f"lemma c: {claim}"))["c"].verdict == verdict


def test_a_new_function_leaves_its_name_free():
    assert check(parse("lemma c: binomial(binomial, 1) == binomial for binomial in nat"))["c"].verdict == "proved"
