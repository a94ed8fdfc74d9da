"""The library must be found however the package was installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from regretproof.language import library

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    copy = tmp_path_factory.mktemp("project")
    for name in ("checker", "proofs"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    return copy


def call(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


def pip(action, *arguments):
    call(sys.executable, "-m", "pip", action, "--no-deps", "--no-index", "--no-build-isolation", *arguments)


def as_wheel(project, scratch):
    pip("wheel", "--wheel-dir", scratch, project)
    return next(scratch.glob("*.whl"))


def as_git_url(project, scratch):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    repository = shutil.copytree(project, scratch / "repository")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        call("git", *identity, *arguments, cwd=repository, env=environment)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
def test_an_installed_copy_has_its_own_library(project, tmp_path, packaged):
    site = tmp_path / "site"
    pip("install", "--no-compile", "--target", site, packaged(project, tmp_path))
    package = site / "regretproof"
    assert {path.stem for path in package.rglob("proofs/**/*.proof")} == set(library.files())
    assert (package / "py.typed").is_file() and (package / "coq" / "Library" / "Vocabulary.v").is_file()
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert str(package / "proofs") in call(
        sys.executable, "-m", "regretproof", "check", "consistent", "--json", **elsewhere
    )


def test_the_copy_under_test_finds_the_library_from_any_folder(tmp_path):
    script = "import regretproof; print(regretproof.load('halving').game)"
    assert call(sys.executable, "-c", script, cwd=tmp_path) == "advice\n"
