"""The library is the prover's test of generality, and its index must be true to it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from regretproof.language import library, load
from support.library import checked

FILES = library.files()
DOCS = Path(__file__).parents[1] / "docs"
INDEX = (DOCS / "library.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", FILES)
def test_every_claim_has_the_verdict_that_its_file_expects(name):
    result = checked(name)
    assert result.claims
    assert {each.name: each.verdict for each in result.claims if each.status} == {}
    assert {each.name: each.coq_reason for each in result.claims if each.coq_reason} == {}


def test_no_two_files_share_a_name():
    assert len(FILES) == len(library.find([]))


def test_the_index_links_to_every_file_and_no_other():
    links = re.findall(r"\[(\w+)\]\((\S+\.proof)\)", INDEX)
    assert sorted((name, (DOCS / path).resolve()) for name, path in links) == sorted(
        (name, path.resolve()) for name, path in FILES.items()
    )


def test_the_index_lists_every_shared_lemma():
    listed = re.findall(r"^\| `(\w+)` \|", INDEX, re.MULTILINE)
    assert listed == [claim.name for claim in load("calculus").claims if not claim.refute]


@pytest.mark.parametrize("name", [name for name in FILES if load(name).game])
def test_an_algorithm_has_its_prose_and_its_main_theorem(name):
    system = load(name)
    headings = re.findall(r"^(\w+):", system.prose, re.MULTILINE)
    assert headings[-4:] in (["Setting", what, "Guarantee", "Source"] for what in ("Algorithm", "Adversary"))
    assert [claim.refute for claim in system.claims if claim.name in ("bound", "as_printed")] in (
        [False],
        [False, True],
        [True, False],
    )


def test_cvc5_confirms_the_leaves_and_contradicts_none(tmp_path):
    files = []
    for name in FILES:
        for claim, text in checked(name).leaves:
            files.append(tmp_path / f"{name}.{claim}.{len(files)}.smt2")
            files[-1].write_text(text)
    script = Path(__file__).parent / "support" / "second_solver.py"
    done = subprocess.run(
        [sys.executable, "-P", script, *files], capture_output=True, text=True, timeout=600, check=True
    )
    answers = dict(zip(files, done.stdout.split(), strict=True))
    unconfirmed = {path.name: answer for path, answer in answers.items() if answer != "unsat"}
    assert set(unconfirmed.values()) <= {"unknown"}
    assert len(unconfirmed) <= len(files) / 20 and len(files) > 10 * len(FILES)
