"""`regretproof check`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import api
from ..base.errors import InputError
from ..base.status import gravest
from ..checking.results import FileResult
from ..language import library
from ..present.files import documents
from ..present.text import command_line
from ..refute.limits import ENGINES
from . import options
from .console import console, note, progress, show, show_error, show_json
from .outputs import Outputs

if TYPE_CHECKING:
    from ..prove.memory import Memory


def command(
    paths: options.Paths = None,
    assignments: options.Set = None,
    quick: Annotated[bool, typer.Option("--quick", help="Skip the long search for counterexamples.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CLAIM", help="Check just this claim, and what it rests on.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again at each save, until Ctrl-C.")] = False,
    min_n: Annotated[int, typer.Option(min=1, metavar="N", help="Search runs with at least N experts.")] = 1,
    max_n: Annotated[int | None, typer.Option(min=1, metavar="N", help="Search runs with at most N experts.")] = None,
    max_rounds: Annotated[int | None, typer.Option(min=0, metavar="T", help="Search runs of at most T rounds.")] = None,
    engine: Annotated[str, typer.Option(metavar="NAME", help=f"Search with one of: {', '.join(ENGINES)}.")] = "all",
    timeout: options.Timeout = 60,
    jobs: options.Jobs = None,
    emit_smt: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each arithmetic leaf of the proofs as SMT-LIB.")
    ] = None,
    emit_coq: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the algorithms, claims and proofs as a project for Coq.")
    ] = None,
    coq: Annotated[bool, typer.Option("--coq", help="Have Coq check each proof.")] = False,
    save: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each witness as DIR/FILE.CLAIM.json, for `run`.")
    ] = None,
    force: options.Force = False,
    verbose: Annotated[
        bool | None,
        typer.Option(
            "--verbose/--brief",
            "-v/-q",
            help="Show every claim, witness and search in full, or only theorems and problems.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Prove or refute every claim, for every number of experts, horizon and parameter value.

    \b
    Examples:
      regretproof check weighted_majority
      regretproof check draft.proof --quick --only potential
      regretproof check lecture.proof --save witnesses
      regretproof check lecture.proof --coq
      regretproof check proofs/ --json

    Exit status: 0 all as expected, 1 something is false, 2 bad input, 3 something is not proved.
    """
    if emit_smt and not force and emit_smt.is_dir() and any(emit_smt.rglob("*.smt2")):
        raise InputError("This folder has SMT-LIB files. Choose another, or add --force to overwrite.", str(emit_smt))
    for folder in (emit_smt, emit_coq, save):
        if folder and folder.exists() and not folder.is_dir():
            raise InputError("This is a file. Name a folder to write into.", str(folder))
    if watch and (emit_smt or emit_coq or save):
        raise InputError("--watch writes no files. Leave out --save, --emit-coq and --emit-smt.")
    files = library.find(paths or [])
    brief = len(files) > 1 if verbose is None else not verbose

    def check_and_show(memory: Memory | None = None) -> Sequence[FileResult]:
        with closing(_Screen(as_json=as_json, brief=brief, full=bool(verbose))) as screen:
            results = api.check_all(
                paths or [],
                options.params(assignments),
                min_n=min_n,
                max_n=max_n,
                max_rounds=max_rounds,
                engine=engine,
                timeout=timeout,
                emit_smt=bool(emit_smt),
                coq="run" if coq else "export" if emit_coq else None,
                memory=memory,
                jobs=jobs,
                progress=screen.say,
                quick=quick,
                only=only or (),
                on_result=screen.show,
            )
        _conclude(results, as_json=as_json, saving=save is not None)
        return results

    if watch:
        _watch(files, check_and_show)
    results = check_and_show()
    outputs = Outputs(inputs=[result.path for result in results], force=force)
    if emit_smt:
        outputs.write_all(dict(_leaves(results, emit_smt)))
    if emit_coq:
        _write_for_coq(results, emit_coq, outputs)
    if save:
        _save(results, save, outputs)
    raise typer.Exit(gravest(result.status for result in results))


def _conclude(results: Sequence[FileResult], *, as_json: bool, saving: bool) -> None:
    if as_json:
        show_json(documents.check_document(results))
        return
    from ..present.terminal.check import closing_view, next_commands

    show(*closing_view(results))
    for line in next_commands(results, saving=saving):
        note(line)


def _watch(files: Sequence[Path], check_and_show: Callable[[Memory], object]) -> None:
    from ..editor.watching import saves
    from ..prove.memory import Memory

    memory = Memory()
    for _ in saves(files):
        console().clear()
        try:
            check_and_show(memory)
        except InputError as error:  # While an editor saves a file, it may be missing.
            show_error(error)
        note("Waiting for a change. Ctrl-C stops.")


class _Screen:
    """Shows results as they come. The spinner stops for that, since it would draw standard output to itself."""

    def __init__(self, *, as_json: bool, brief: bool, full: bool) -> None:
        self._as_json, self._brief, self._full = as_json, brief, full
        self._early: FileResult | None = None
        self._spinner = ExitStack()
        self._update = self._spinner.enter_context(progress("Checking"))

    def say(self, text: str) -> None:
        self._update(text)

    def show(self, result: FileResult) -> None:
        self._spinner.close()
        if result.error:
            show_error(result.error)
        elif not self._as_json:
            self._show_verdicts(result)
        self._update = self._spinner.enter_context(progress("Checking"))

    def close(self) -> None:
        self._spinner.close()

    def _show_verdicts(self, result: FileResult) -> None:
        from ..present.terminal.check import file_view, has_early_news, long_search_view

        if self._early:
            show(*long_search_view(self._early, result, brief=self._brief, full=self._full), "")
        elif not result.searching or has_early_news(result):
            show(*file_view(result, brief=self._brief, full=self._full), "")
            self._early = result if result.searching else None


def _labelled(results: Sequence[FileResult]) -> Iterator[tuple[str, FileResult]]:
    """Each file's name, numbered until it is unlike the others, also on a disk that ignores case."""
    stems = Counter(Path(result.path).stem.casefold() for result in results)
    for position, result in enumerate(results, 1):
        label = Path(result.path).stem
        if stems[label.casefold()] > 1:
            while label.casefold() in stems:
                label += f"-{position}"
        yield label, result


def _leaves(results: Sequence[FileResult], folder: Path) -> Iterator[tuple[Path, str]]:
    for label, result in _labelled(results):
        counts: Counter[str] = Counter()
        for name, text in result.leaves:
            counts[name] += 1
            yield folder / f"{label}.{name}.{counts[name]}.smt2", text


def _write_for_coq(results: Sequence[FileResult], folder: Path, outputs: Outputs) -> None:
    from ..coq.project import LISTING, exported_to, file_names, project

    proved = {label: result for label, result in _labelled(results) if result.coq}
    named = dict(zip(file_names(proved), proved.values(), strict=True))
    if not named:
        note("There is no proof to write for Coq.")
        return
    earlier, listing = exported_to(folder), folder / LISTING
    texts = project({name: str(result.coq) for name, result in named.items()}, earlier)
    files = {folder / name: text for name, text in texts.items()}
    # A list that we wrote, and that nobody has edited, may grow unasked.
    is_ours = listing.is_file() and listing.read_bytes() == project({}, earlier)[LISTING].encode()
    grown = {listing: files.pop(listing)} if is_ours else {}
    outputs.write_all(files)
    Outputs(force=True).write_all(grown)
    renamed = (f"{each.path} is {name}." for name, each in named.items() if Path(name).stem != Path(each.path).stem)
    note(*renamed, "Written. To have Coq check it, run this in the folder:")
    note("  coq_makefile -f _CoqProject -o Makefile && make")


def _save(results: Sequence[FileResult], folder: Path, outputs: Outputs) -> None:
    files: dict[Path, str] = {}
    commands = []
    for label, result in _labelled(results):
        for each in result.claims:
            if each.witness and each.hypotheses is None:
                path = folder / f"{label}.{each.name}.json"
                files[path] = documents.witness_file(each.witness, each.name)
                commands.append("  " + command_line("run", result.path, str(path)))
    outputs.write_all(files)
    note("Saved. To replay:" if files else "There is no witness to save.", *commands)
