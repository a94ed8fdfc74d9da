"""`suggest` from end to end: whatever it adds is proved, and the user's text stays."""

import re
from pathlib import Path

import pytest
import sympy
from regretproof.checking.claims import check_system
from regretproof.language import load, parse
from regretproof.suggest import suggest
from regretproof.suggest.session import _Session
from support.bare import bare
from support.command import invoke

UNIFORM = "game experts\nparam eta in (0, 1]\nplay 1\n"


def verdicts(advice):
    return {each.name: each.verdict for each in advice.result.claims if each.claim.kind == "theorem"}


def test_the_misprinted_bound_gets_its_missing_division():
    advice = suggest(parse(bare("weighted_majority", "as_printed")))
    assert "theorem as_printed_repaired: M <= 2 * ln(n) / eps + 2 * (1 + eps) * best" in advice.suggestions[0].lines
    assert (verdicts(advice)["as_printed"], verdicts(advice)["as_printed_repaired"]) == ("refuted", "proved")


def test_the_bound_with_restarts_gets_its_two_missing_terms():
    advice = suggest(parse(bare("restarting_halving", "as_printed")), timeout=600)
    assert "theorem as_printed_repaired: M <= log2(n) + (1 + log2(n)) * best" in advice.suggestions[0].lines
    assert verdicts(advice) == {"as_printed": "refuted", "as_printed_repaired": "proved"}


@pytest.mark.parametrize(("played", "kept"), [("w[i]", "project({})"), ("project(w[i])", "{}")])
def test_gradient_descent_is_proved_whether_it_projects_at_once_or_lazily(played, kept):
    algorithm = f"state w[i] = 0\nstate V = 0\nplay {played}\nupdate w[i] = {kept.format('w[i] - grad[i] / 4')}\n"
    bound = "update V = V + sum(grad[i] ** 2)\ntheorem bound: regret <= 2 * sum(u[i] ** 2) + V / 8"
    advice = suggest(parse(f"game convex\n{algorithm}{bound}"), timeout=600)
    assert ([each.kind for each in advice.suggestions], verdicts(advice)) == (["proof"], {"bound": "proved"})


def test_mistakes_are_charged_to_a_sum_of_capped_terms():
    advice = suggest(parse(bare("follow_the_leader")), timeout=600)
    assert verdicts(advice) == {"bound": "proved"}


def test_a_rate_that_leaves_its_domain_gets_its_side_condition():
    theorem = "theorem bound: M <= T + eta\n  assume n >= 2\n  with eta = ln(n) / T\n"
    advice = suggest(parse(UNIFORM + theorem))
    assert verdicts(advice) == {"bound": "undefined", "bound_repaired": "proved"}
    assert "    assume T >= ln(n)" in advice.suggestions[0].lines


def test_a_partial_proof_is_completed_without_a_clash_of_names():
    partial = "invariant potential: M >= 0\ninvariant mine: U * 2 ** M <= n\ntheorem"
    advice = suggest(parse(bare("halving").replace("theorem", partial)))
    assert [each.kind for each in advice.suggestions] == ["proof"]
    assert advice.result.status == 0


def test_a_false_bound_with_no_potential_gets_only_a_reason():
    advice = suggest(parse(UNIFORM + "theorem bound: regret <= 1"))
    assert (advice.suggestions, advice.result.status) == ((), 1)
    assert advice.notes == (("bound", "No true bound of the same kind was found."),)


def test_with_no_time_nothing_is_guessed():
    advice = suggest(parse(bare("halving")), timeout=0)
    assert not advice.suggestions
    assert "time ran out" in dict(advice.notes)["bound"]


def test_the_copy_keeps_every_byte_of_the_file_and_checks(tmp_path):
    saved = "\ufeff# für später\r\n" + bare("halving").replace("\n", "  # mine\r\n")
    source, copy = tmp_path / "mine.proof", tmp_path / "copy.proof"
    source.write_bytes(saved.encode())
    outcome = invoke("suggest", source, "--output", copy, "--json")
    (suggestion,) = outcome.json["suggestions"]
    lines = copy.read_bytes().decode().split("\r\n")
    assert "\r\n".join(line for line in lines if line not in suggestion["lines"]) == saved
    assert (outcome.status, invoke("check", copy).status) == (0, 0)


def test_an_existing_file_is_not_overwritten(tmp_path):
    (target := tmp_path / "copy.proof").write_text("mine")
    outcome = invoke("suggest", "halving", "--output", target)
    assert (outcome.status, target.read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["calculus"], "no theorem about an algorithm"),
        (["halving", "--theorem", "potential"], "`potential` is no theorem"),
        (["halving", "--theorem", "bond"], "`bound`"),
    ],
)
def test_bad_requests_are_refused(arguments, message):
    outcome = invoke("suggest", *arguments)
    assert outcome.status == 2
    assert message in outcome.stderr


def test_the_manual_shows_what_its_example_gives(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "checking.md").read_text(encoding="utf-8")
    text, shown = re.findall(r"```\w*\n(.*?)```", page, re.DOTALL)[:2]
    source, copy = tmp_path / "mine.proof", tmp_path / "copy.proof"
    source.write_text(text)
    outcome = invoke("suggest", source, "--output", copy)
    assert outcome.status == 0
    # Which routine lines survive depends on the prover.
    key = [line for line in shown.splitlines() if re.match(r"A |\s*(theorem|assume|with|invariant potential)", line)]
    assert [line for line in outcome.stdout.splitlines() if line in key] == key
    assert [each.name for each in load(copy).claims if each.kind == "theorem"] == ["bound", "bound_tuned"]


def test_sympy_is_stopped_at_the_deadline(monkeypatch):
    def endless(*_):
        entered.append(True)
        sympy.expand(sum(sympy.symbols("a:z")) ** 12)

    entered = []
    monkeypatch.setattr("regretproof.suggest.session._Session._find_proof", endless)
    monkeypatch.setattr("regretproof.suggest.session._Session._still_open", lambda _: {"bound"})
    advice = suggest(parse(UNIFORM + "theorem bound: regret <= 1"), timeout=0.3)
    assert entered and "time ran out" in dict(advice.notes)["bound"]


def test_the_final_check_keeps_to_the_timeout(monkeypatch):
    def recording(system, options):
        allowed.append(options.timeout)
        return check_system(system, options)

    allowed = []
    monkeypatch.setattr("regretproof.suggest.session.check_system", recording)
    suggest(parse(f"{UNIFORM}theorem bound: M <= t"), timeout=7)
    assert allowed and max(allowed) <= 7


def test_a_bound_on_a_mean_is_declined():
    session = _Session(parse("game bandit\nplay 1\ntheorem bound: E(M) <= E(best) + t"), 600, print)
    assert session._runs("bound") is None
    assert "mean" in session.notes["bound"]
