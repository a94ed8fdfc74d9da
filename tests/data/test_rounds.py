from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from regretproof.base.errors import InputError
from regretproof.data.arguments import TableOptions
from regretproof.data.rounds import sufficient_scale
from regretproof.language import parse
from support import tables

EXPERTS = "game experts\nplay 1\n"
ADVICE = "game advice\npredict any(x[i])\n"


def read(file, text, **options):
    return tables.read(text, parse(file), **options)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b,y\n1,0,1\n0,0,0\n", {}),
        ("Outcome,a,b\n+1,1,-1\n-1,-1,-1\n", {}),
        ("a,label,b\nTRUE,yes,FALSE\nfalse,No,false\n", {}),
        ("a,b,y\n1,-1,1\n-1,-1,0\n", {}),
        ("day,a,b,Rain\n1,1,0,1\n2,0,0,0\n", {"label": "rain"}),
        ("1,0,1\n0,0,0\n", {"label": "3"}),
        ("a,c,b,y\n1,?,0,1\n0,7,0,0\n", {"ignore": ["c"]}),
    ],
)
def test_advice_in_every_spelling(text, options):
    assert read(ADVICE, text, **options).rounds == ({"x": (1, 0), "y": 1}, {"x": (0, 0), "y": 0})


@pytest.mark.parametrize(
    ("text", "options", "losses"),
    [
        ("a,b\n0.1,1\n", {}, (F(1, 10), 1)),
        ("x,y,z\n0,1,0\n", {}, (0, 1, 0)),
        ("a,y\n0,1\n", {"keep": ["y"]}, (0, 1)),
        ("a,b\n5,20\n", {"scale": F(20)}, (F(1, 4), 1)),
        ("a,b,y\n1,0,0\n", {"label": "y"}, (1, 0)),
        ("a,x,b\n10.5,11,13\n", {"target": "x", "scale": F(4)}, (F(1, 8), F(1, 2))),
        ("a,x,b\n10.5,11,13\n", {"target": "x", "scale": F(4), "loss": "squared"}, (F(1, 64), F(1, 4))),
    ],
)
def test_losses(text, options, losses):
    assert read(EXPERTS, text, **options).rounds == ({"loss": losses},)


def test_features_keep_their_values_and_side_information_has_its_columns():
    features = read("game features\ninput x[i] in [-1, 1]\npredict 1\n", "a,b,y\n-1,0.5,-1\n")
    assert features.rounds == ({"x": (-1, F(1, 2)), "y": 0},)
    shown = read("game experts\nshow h[i] in [0, 1]\nplay 1\n", "h[b],a,b,h[a]\n0.5,0,1,0.25\n")
    assert shown.rounds == ({"h": (F(1, 4), F(1, 2)), "loss": (0, 1)},)
    assert read("game advice\npredict any\n", "a,z,y\n1,0,1\n").rounds == ({"x": (1,), "z": 0, "y": 1},)


@pytest.mark.parametrize(
    ("file", "text", "options", "cause"),
    [
        (ADVICE, "a,b\n0,1\n", {}, "--label"),
        (ADVICE, "a,y,label\n0,1,1\n", {}, "More than one"),
        (ADVICE, "a,rain\n0,1\n", {"label": "rian"}, 'Did you mean "rain"'),
        (ADVICE, "a,y\n0,1\n", {"target": "y"}, "game experts"),
        (ADVICE, "a,y\n0.5,1\n", {}, 'Row 1, column "a"'),
        (EXPERTS, "a,b,y\n0,1,1\n", {}, "--label y"),
        (EXPERTS, "expert,1,2,3\nalice,0,1,0\nbob,1,1,0\n", {}, "--transpose"),
        (EXPERTS, "day,a,b\nMon,0,1\nSubtotal,0,1\nTue,1,0\n", {}, '"Subtotal" does not name a round'),
        (EXPERTS, "r,a,b\nx,0,1\ny,1,0\nMittel,0.5,0.5\nSA,0.7,0.7\n", {}, "is the mean of"),
        (EXPERTS, "round,a,b\nTotal,1,1\n1,0,1\n2,1,0\n", {}, '"Total" does not'),
        (EXPERTS, "round,a,b\n1,0,1\n2,1,0\n,1,1\n", {}, "an empty cell does not"),
        (EXPERTS, "date,a,b\n2024-01-01,0,1\n2024-01-02,1,0\nSumme,1,1\n", {}, '"Summe" does not'),
        (EXPERTS, "id,a,b\n1,0,1\n#2,1,0\n3,1,1\n", {}, '"#2" does not'),
        (EXPERTS, "round,wer,loss\n1,a,0\n1,b,1\n2,a,1\n2,b,0\n", {}, "pivot"),
        (EXPERTS, "expert,round,loss\na,1,0\nb,1,1\nc,1,1\na,2,1\nb,2,0\nc,2,0\n", {}, "Pivot"),
        (EXPERTS, "day,a,b\nMon,0,1\nTue,1,1\nMedian,0,1\n", {}, '"Median" does not'),
        (EXPERTS, "forecaster,a,b\nalice,0,1\nbob,1,1\n", {}, "--transpose"),
        (EXPERTS, "a,b,observed\n0.2,0.9,0.4\n", {}, "--target observed"),
        (EXPERTS, "a,b,Sum\n0,1,1\n0,0,0\n", {}, "named like a total"),
        (ADVICE, "a,b,y\n1,-1,1\n-1,0,1\n", {}, 'Row 2, column "b"'),
        (EXPERTS, "a,a\n0,1\n", {}, "occurs twice"),
        (EXPERTS, "a,b\n0,1\n0.5,1.5\n", {}, 'Row 2, column "b": "1.5" makes a loss outside [0, 1]'),
        (EXPERTS, "a,b\n0,1\n-0.5,1\n", {}, "input loss[i] in"),
        (EXPERTS + "input loss[i] in {0, 1}\n", "a,b\n0,1\n0.5,1\n", {}, "outside {0, 1}"),
        (EXPERTS, "a,x\n10.5,10\n12.25,10\n", {"target": "x"}, "--scale 2.3 "),
        (EXPERTS, "a,x\n1.5,2\n2.5,1\n1.5,2\n5.5,5\n", {"target": "x"}, "is the sum of"),
        (EXPERTS, "a,b\n0,1\n", {"loss": "squared"}, "--target"),
        (EXPERTS, "a,b\n0,1\n", {"scale": F(0)}, "positive"),
        (EXPERTS, "a,b\n0,1\n", {"ignore": ["a", "b"]}, "no column"),
        (EXPERTS + "show h[i] in [0, 1]\n", "a,b,h[a]\n0,1,0\n", {}, '"h[b]" is missing'),
    ],
)
def test_refusals_name_the_cause(file, text, options, cause):
    with pytest.raises(InputError) as caught:
        read(file, text, **options)
    assert cause in caught.value.message


@given(st.fractions(1, 10**9), st.fractions(F(1, 100), 100), st.sampled_from([1, 2]))
def test_the_suggested_scale_is_enough_and_not_much_more(error, scale, power):
    options = TableOptions(target="y", scale=scale, loss="squared" if power == 2 else "absolute")
    assert error <= F(sufficient_scale((error / scale) ** power, options)) <= error * F(13, 10)
