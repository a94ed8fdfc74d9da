"""What can be said of an export without Coq."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from regretproof import check, parse
from regretproof.coq import data, export, running
from regretproof.coq.project import library, project
from regretproof.coq.wording import Identifiers
from regretproof.kernel.functions import FUNCTIONS
from regretproof.kernel.ledger import LEDGER
from support.command import invoke

UNPROVED_WORDS = re.compile(r"\b(Admitted|admit|Abort|Axioms?|Parameters?|Conjecture|Hypothes[ie]s|Variables?)\b")
SQUARE = "lemma square: 2 * v <= v * v + 1 for v in real\n"


def statement(text):
    return " ".join(text.partition("Module Proofs.")[0].split())


def test_the_statement_is_in_the_users_own_names():
    text = check("weighted_majority", quick=True, coq="export").coq
    for expected in (
        "Definition W c s := sum (n c) (fun i => w s i).",
        "w i := w s i * Rpower (1 - eps c) (indicator (loss c s r i))",
        "Definition assumed c := sizes c /\\ 0 < eps c <= 1 / 2.",
        "0 < INR (n c) /\\ eps c <> 0 /\\ M s <= 2 * ln (INR (n c)) / eps c + 2 * (1 + eps c) * best c s.",
    ):
        assert expected in statement(text)
    assert "Theorem bound : Statement.defined /\\ Statement.bound." in text and "Print Assumptions bound." in text
    assert "as_printed" not in text


def test_nothing_is_left_unproved_in_the_library_or_in_an_export():
    files = project({"exp3.v": check("exp3", quick=True, coq="export").coq})
    assert len(files) > 30
    assert {name: found for name, text in files.items() if (found := UNPROVED_WORDS.findall(text))} == {}


def test_the_library_keeps_to_the_line_length():
    assert [name for name, text in library().items() if max(map(len, text.splitlines())) > 120] == []


def test_coq_has_every_entry_of_the_ledger_and_every_function():
    rules = set(re.findall(r"^\| By_(\w+)", library()["Library/Ledger.v"], re.MULTILINE))
    assert rules | {"taylor"} == set(LEDGER)
    assert set(FUNCTIONS) <= {"exp", *data.FUNCTIONS}


def test_a_grant_is_a_hypothesis_of_just_what_needs_it():
    result = check(
        parse(
            "grant lemma hard: binomial(2 * k, k) <= 4 ** k for k in nat\n"
            "lemma doubled: 2 * binomial(2 * k, k) <= 2 * 4 ** k for k in nat\n" + SQUARE
        ),
        quick=True,
        coq="export",
    )
    assert [each.coq for each in result.claims] == [None, "exported", "exported"]
    assert "Theorem doubled : Statement.hard -> Statement.doubled." in result.coq
    assert "Theorem square : Statement.square." in result.coq


@given(st.lists(st.text(max_size=6) | st.sampled_from(["fun", "R", "a", "a_", "Axiom", "ε", "x'"]), max_size=8))
def test_any_names_become_distinct_identifiers(wanted):
    identifiers = Identifiers()
    names = [identifiers.fresh(each) for each in wanted]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"[A-Za-zΑ-Ωα-ω][A-Za-z0-9_Α-Ωα-ω]*", each) for each in names)
    assert not {"fun", "R", "Axiom"} & set(names)


def test_prose_and_comments_stay_out():
    text = check(parse(f'"*) Axiom oops : False. (*"\n# Admitted\n{SQUARE}'), coq="export").coq
    assert "Theorem square" in text and "oops" not in text and not UNPROVED_WORDS.search(text)


def test_a_claim_that_cannot_be_exported_is_named_and_the_rest_is_written(tmp_path, monkeypatch):
    def declining(self, terms):
        raise export.CannotExport("it needs calculus")

    monkeypatch.setattr(data.Data, "expansion", declining)
    (tmp_path / "two.proof").write_text(SQUARE + "lemma curved: exp(-v) <= 1 - v + v * v / 2 for v in [0, 1]\n")
    outcome = invoke("check", tmp_path / "two.proof", "--emit-coq", tmp_path / "out", columns=200)
    assert outcome.status == 3
    assert "`curved` is left out of the proof for Coq: it needs calculus" in outcome.stdout
    text = (tmp_path / "out" / "two.v").read_text()
    assert "Theorem square" in text and "curved" not in text


def test_the_folder_is_a_project_and_nothing_in_it_is_overwritten_unasked(tmp_path):
    source, folder = tmp_path / "2 squares.proof", tmp_path / "out"
    source.write_text(SQUARE)
    arguments = ("check", source, "--emit-coq", folder, "--json")
    assert invoke(*arguments).json["files"][0]["claims"][0]["coq"] == "exported"
    listed = (folder / "_CoqProject").read_text().splitlines()[1:]
    assert listed[-1] == "x2_squares.v" and sorted(folder.rglob("*.v")) == sorted(folder / each for each in listed)
    assert invoke(*arguments).status == 0
    (folder / listed[-1]).write_text("mine")
    assert (invoke(*arguments).status, (folder / listed[-1]).read_text()) == (2, "mine")
    assert invoke(*arguments, "--force").status == 0


def test_an_earlier_export_stays_in_the_project(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "mine.v").write_text("(* Not an export. *)")
    for name in ("a-b", "c"):
        (tmp_path / f"{name}.proof").write_text(SQUARE)
    assert "a-b.proof is a_b.v" in invoke("check", tmp_path / "a-b.proof", "--emit-coq", folder, columns=500).stderr
    assert invoke("check", tmp_path / "c.proof", "--emit-coq", folder).status == 0
    assert [each for each in (folder / "_CoqProject").read_text().splitlines()[1:] if "/" not in each] == [
        "a_b.v",
        "c.v",
    ]
    (folder / "_CoqProject").write_text("mine")
    assert invoke("check", tmp_path / "c.proof", "--emit-coq", folder).status == 2
    assert (folder / "_CoqProject").read_text() == "mine"


def test_without_a_proof_nothing_is_written(tmp_path):
    (tmp_path / "false.proof").write_text("lemma false: v < v for v in real\n")
    outcome = invoke("check", tmp_path / "false.proof", "--emit-coq", tmp_path / "out")
    assert "no proof to write" in outcome.stderr and not (tmp_path / "out").exists()


def test_no_name_of_the_users_passes_for_the_assumptions():
    text = statement(check(parse("game open\nlet assumed = 1\ntheorem one: assumed == 1\n"), coq="export").coq)
    assert "Definition assumed c := sizes c." in text and "Definition assumed_ c := 1." in text


def test_a_claim_that_coq_cannot_finish_takes_only_what_rests_on_it(monkeypatch):
    asked = []

    def slow_on_one(text, seconds):
        asked.append(seconds)
        return "too slow" if "exp v" in text else None

    monkeypatch.setattr(running, "objection", slow_on_one)
    system = parse(
        "grant lemma g: binomial(a, a) == 1 for a in nat\n"
        "lemma slow: binomial(a, a) <= exp(v) for a in nat, v in [0, 1]\n"
        "lemma later: binomial(a, a) <= exp(1) for a in nat by slow(a, 1)\n" + SQUARE
    )
    result = check(system, quick=True, timeout=500, coq="run")
    assert [each.coq_reason for each in result.claims] == [None, "too slow", "it rests on `slow`", None]
    assert result["square"].coq == "accepted" and asked == [500] * 3


@pytest.mark.parametrize("files", [["halving"], ["halving", "consistent"]])
def test_without_coq_it_says_how_to_install_it(files, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = invoke("check", *files, "--coq", columns=200)
    assert (outcome.status, outcome.stdout) == (2, "") and "apt install coq" in outcome.stderr
