import pytest
from hypothesis import given
from hypothesis import strategies as st
from regretproof import run
from regretproof.base.errors import InputError
from regretproof.exact.replay import replay
from regretproof.language import find_claim, load
from regretproof.theory.families import family
from regretproof.theory.hypotheses import HypothesisClass
from regretproof.theory.learners import LEARNERS, Adversary, Halving
from support.classes import classes, plain_halving, plain_littlestone


def worst_case(learner, alive):
    hypotheses = learner.hypotheses
    return max(
        (
            (learner.rule(alive, point) != label) + worst_case(learner, left)
            for point in range(hypotheses.points)
            for label in (0, 1)
            if 0 != (left := hypotheses.agreeing(alive, point, label)) != alive
        ),
        default=0,
    )


@given(classes(most_points=5, most_rows=14))
def test_each_learner_keeps_its_bound(hypotheses):
    learners = {name: make(hypotheses) for name, make in LEARNERS.items()}
    worst = {name: worst_case(learner, hypotheses.everyone) for name, learner in learners.items()}
    assert worst["soa"] == learners["soa"].mistake_bound() == plain_littlestone(hypotheses.rows)
    assert worst["halving"] == learners["halving"].mistake_bound() == plain_halving(hypotheses.rows)
    assert worst["consistent"] <= learners["consistent"].mistake_bound() == hypotheses.size - 1


@given(classes(), st.sampled_from([*LEARNERS, "erratic"]), st.randoms(use_true_random=False))
def test_the_adversary_holds_any_learner_to_the_dimension(hypotheses, name, coins):
    adversary, learner, mistakes = Adversary(hypotheses), LEARNERS.get(name, Halving)(hypotheses), 0
    while (point := adversary.point) is not None:
        prediction = coins.randrange(2) if name == "erratic" else learner.predict(point)
        label = adversary.answer(prediction)
        learner.learn(point, label)
        assert learner.predict(point) == label
        mistakes += prediction != label
    assert mistakes == adversary.forced == plain_littlestone(hypotheses.rows)
    assert adversary.alive == learner.alive != ()


def test_a_label_that_fits_no_hypothesis_is_refused_and_changes_nothing():
    learner = Halving(family("singletons", 3))
    learner.learn(0, 1)
    with pytest.raises(InputError, match="point 2 the label 1"):
        learner.learn(2, 1)
    assert learner.alive == (0,)


def test_a_learner_that_learns_from_every_example_can_switch_more_often_than_it_may_err():
    learner = Halving(HypothesisClass.of(["00", "01", "10"]))
    guesses = [[learner.predict(0), learner.predict(1)]]
    for point in (0, 1):
        learner.learn(point, 0)
        guesses.append([learner.predict(0), learner.predict(1)])
    assert guesses == [[0, 0], [0, 1], [0, 0]]
    assert learner.mistake_bound() == 1


def test_a_class_becomes_a_run_of_an_advice_file():
    system = load("halving")
    witness = run(system, "thresholds:3", target="000", points=[1, 2]).witness
    assert witness.to_json()["rounds"] == [{"x": list("0011"), "y": "0"}, {"x": list("0111"), "y": "0"}]
    assert replay(find_claim(system, "bound"), witness).outcome == "held"
    assert replay(find_claim(system, "natural_log"), witness).outcome == "refuted"


@pytest.mark.parametrize(
    ("file", "target", "points", "message"),
    [
        ("hedge", "0", ["0"], "game advice"),
        ("halving", "101", ["0"], "no hypothesis '101'"),
        ("halving", "0", ["3"], "no point '3'"),
        ("halving", "0", [], "at least one point"),
    ],
)
def test_a_run_that_cannot_be_made(file, target, points, message):
    with pytest.raises(InputError, match=message):
        run(file, "thresholds:3", target=target, points=points)


def test_a_row_answers_to_the_name_of_each_of_its_copies():
    hypotheses = HypothesisClass.of(["01", "10", "01", "11"], ["a", "b", "c", "b"])
    assert hypotheses.find_hypothesis("a") == hypotheses.find_hypothesis("c") == hypotheses.find_hypothesis("01") == 0
    with pytest.raises(InputError, match="more than one hypothesis"):
        hypotheses.find_hypothesis("b")
