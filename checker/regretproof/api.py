"""A function for each command, but for `suggest`, which its own package has, and `play`, whose objects are in `teach`.

Each imports its engine when it is called. `progress`, where it is taken, is told in a few words how far the work is.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias, Unpack

from . import language
from .base.errors import InputError
from .base.status import Status, gravest
from .base.threads import one_at_a_time
from .data.arguments import (
    Number,
    Params,
    RoundKeywords,
    Source,
    TableKeywords,
    listed,
    option_number,
    table_options,
    value,
    whole,
)
from .data.arguments import load as load
from .language.games import ADVICE, EXPERTS, GAMES
from .language.system import System

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .checking.results import ClaimResult, FileResult
    from .exact.trace import Row
    from .prove.memory import Memory
    from .running.playing import Run
    from .running.regions import Extent
    from .teach.explanation import Explanation
    from .teach.grading import Grades
    from .theory.figures import Figures
    from .theory.minimax import MinimaxTable
    from .theory.pac import PacStudy
    from .tightness import Tightness
    from .worst_case import WorstTable

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Range: TypeAlias = int | Iterable[int]
Progress: TypeAlias = Callable[[str], None]

_CHECKED_ALREADY = "These claims have been checked. Pass `params` along with the file itself."


def _silent(_: str) -> None:
    pass


def parse(text: str, params: Params | None = None) -> System:
    """Read the text of a `.proof` file."""
    return load(language.parse(text), params)


def check(
    source: Source,
    params: Params | None = None,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    max_rounds: int | None = None,
    engine: str = "all",
    timeout: float = 60.0,
    quick: bool = False,
    only: str | Iterable[str] = (),
    on_result: Callable[[FileResult], object] | None = None,
    coq: Literal["export", "run"] | None = None,
) -> FileResult:
    """Prove or refute every claim, or `only` those named. The sizes, the engine and `quick` limit just the search.

    `on_result` is given the verdicts so far before any long search, and then the final ones.
    With `coq="export"`, `FileResult.coq` has the proofs for Coq. With `coq="run"`, Coq has also checked them.
    """
    from .checking.claims import check_system
    from .checking.options import CheckOptions

    options = CheckOptions(min_n, max_n, max_rounds, engine, timeout, quick=quick, only=tuple(listed(only)), coq=coq)
    result = check_system(load(source, params), options, early=on_result)
    if on_result:
        on_result(result)
    return result


def check_all(
    paths: Paths = (),
    params: Params | None = None,
    *,
    min_n: int = 1,
    max_n: int | None = None,
    max_rounds: int | None = None,
    engine: str = "all",
    timeout: float = 60.0,
    quick: bool = False,
    only: str | Iterable[str] = (),
    on_result: Callable[[FileResult], object] | None = None,
    emit_smt: bool = False,
    coq: Literal["export", "run"] | None = None,
    memory: Memory | None = None,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress = _silent,
) -> tuple[FileResult, ...]:
    """Check files, folders and library names; with none, the library. A broken file gives a result with `error`.

    Each of `params` applies to the files that have it. `emit_smt` keeps the proofs' arithmetic in `FileResult.leaves`.
    With the `memory` of an earlier call, only what has changed is proved again, and all in this process.
    """
    from .checking.files import check_paths
    from .checking.options import CheckOptions

    sizes = min_n, max_n, max_rounds
    options = CheckOptions(*sizes, engine, timeout, emit_smt, quick, tuple(listed(only)), memory, coq=coq)
    if memory:
        jobs, executor = 1, None
    settings = {name: value(given) for name, given in (params or {}).items()}
    return check_paths(
        listed(paths), options, settings=settings, jobs=jobs, executor=executor, progress=progress, on_result=on_result
    )


def run(
    source: Source,
    data: object = None,
    params: Params | None = None,
    *,
    theorem: str | None = None,
    points: Iterable[str | int] | None = None,
    rounds: int | None = None,
    n: int | None = None,
    seed: int | None = None,
    box: Extent | None = None,
    ball: Extent | None = None,
    on_round: Callable[[Row], None] | None = None,
    progress: Progress = _silent,
    **table: Unpack[RoundKeywords],
) -> Run:
    """Play the algorithm exactly, and assert every claim in every round.

    `data` is a Witness, its JSON form, a path, a list of rows, a 2-D array, a dict of columns or a DataFrame. With
    `points` it is a class, whose hypothesis `target` labels them. `on_round` sees each round, as `--trace` needs.
    A file without inputs takes a number of `rounds` instead. `seed` fixes the draws, and `box` or `ball` the set.
    """
    from .data.sources import read_source
    from .exact.machine import MAX_N
    from .running.preparing import Runner
    from .running.regions import region

    system, options = load(source, params), table_options(table, RoundKeywords)
    chosen, seed = region(system, box, ball), None if seed is None else whole("seed", seed)
    if n is not None and not 1 <= (n := whole("n", n)) <= MAX_N:
        raise InputError(f"n must be from 1 to {MAX_N:,}.")
    if (data is None) == (rounds is None):
        raise InputError("Give either data, or for a file that has no inputs a number of `rounds`.")
    runner = Runner(system, theorem, chosen, n, seed, on_round, progress)
    if rounds is not None:
        return runner.without_inputs(whole("rounds", rounds))
    if points is None:
        return runner.on_data(read_source(data, options))
    if options.target is None:
        raise InputError("A class needs `target`, the hypothesis that labels the points.")
    from .theory.sources import load_class

    hypotheses = load_class(data, replace(options, target=None, label=None))
    return runner.on_class(hypotheses, options.target, list(map(str, listed(points))))


def worst(
    source: Source,
    params: Params | None = None,
    *,
    n: Range | None = None,
    T: Range,
    maximize: str | None = None,
    theorem: str | None = None,
    where: str | None = None,
    losses: Iterable[Number] | None = None,
    minimax: bool = False,
    timeout: float = 60.0,
    memory: float = 1.0,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress = _silent,
) -> WorstTable:
    """The largest value of `maximize`, or the run closest to the bound of `theorem`, for each n and T."""
    from .worst_case import worst_case

    return worst_case(
        load(source, params),
        maximize=maximize,
        theorem=theorem,
        n=n,
        T=T,
        where=where,
        losses=None if losses is None else [option_number("--losses", each) for each in losses],
        minimax=minimax,
        timeout=timeout,
        memory=memory,
        jobs=jobs,
        executor=executor,
        progress=progress,
    )


def tight(
    source: Source,
    params: Params | None = None,
    *,
    theorem: str | None = None,
    constant: str | None = None,
    timeout: float = 120.0,
    progress: Progress = _silent,
) -> Tightness:
    """Whether a bound can be improved: the closest runs found as n and T grow, and the family that they form.

    `theorem` is by default the file's first inequality. With `constant`, a parameter that only claims read, the result
    has the range in which its best value lies.
    """
    from .tightness import tightness

    return tightness(load(source, params), theorem=theorem, constant=constant, timeout=timeout, progress=progress)


def minimax(
    measure: Literal["regret", "mistakes"],
    *,
    n: Range,
    T: Range | None = None,
    game: str = EXPERTS.name,
    errors: Range = 0,
    randomized: bool = False,
    jobs: int | None = 1,
    executor: Executor | None = None,
) -> MinimaxTable:
    """What the best possible learner achieves, for each of the sizes.

    That is its regret in T rounds of `game`, or its mistakes with advice when the best expert errs `errors` times.
    """
    from .theory.minimax import MinimaxTable, mistake_table, regret_table

    widths, allowed = _sizes("n", n), _sizes("errors", errors)
    horizons = None if T is None else _sizes("T", T)
    if measure == "mistakes":
        cells = mistake_table(widths, allowed, horizons or [None], randomized=randomized, jobs=jobs, executor=executor)
    elif measure == "regret" and horizons and allowed == [0]:
        cells = regret_table(widths, horizons, game, jobs=jobs, executor=executor)
    else:
        raise InputError('Ask for minimax("regret", n=…, T=…) or minimax("mistakes", n=…, errors=…).')
    return MinimaxTable(cells)


def classes(source: object, *, effort: int = 1, **table: Unpack[TableKeywords]) -> Figures:
    """The dimensions of a hypothesis class: `"FAMILY:K"`, or a table with a row per hypothesis, as `run` takes them."""
    from .theory.figures import measure
    from .theory.sources import load_class

    return measure(load_class(source, table_options(table)), whole("effort", effort))


@one_at_a_time
def pac(
    source: object = None,
    *,
    eps: Number,
    delta: Number,
    bound: int | None = None,
    n: int | None = None,
    m: int | None = None,
    target: str | int | None = None,
    distribution: Iterable[Number] | None = None,
    learner: Literal["soa", "halving", "consistent"] = "soa",
    **table: Unpack[TableKeywords],
) -> PacStudy:
    """The sample sizes for a mistake `bound` or for a class.

    With a `target`, also the exact chance of failure on it, with `m` examples or else as many as the theorem asks for.
    """
    from .theory.learners import learner_for
    from .theory.pac import PacStudy, conversion, sample_size, sample_sizes
    from .theory.sources import load_class

    eps, delta, options = option_number("--eps", eps), option_number("--delta", delta), table_options(table)
    bound = None if bound is None else whole("bound", bound)
    n, m = None if n is None else whole("n", n), None if m is None else whole("m", m)
    masses = None if distribution is None else [option_number("--distribution", p) for p in distribution]
    hypotheses = None if source is None else load_class(source, options)
    if (masses is not None and target is None) or (target is not None and hypotheses is None):
        raise InputError("a distribution needs a target, and a target needs a class")
    if hypotheses:
        if n is not None:
            raise InputError("the class has its own size; leave out n")
        n, own = hypotheses.size, learner_for(learner, hypotheses).mistake_bound()
        if bound is not None and bound < own:
            raise InputError(f"the mistake bound of {learner} on this class is {own}; raise B or leave it out")
        bound = own if bound is None else bound
    elif bound is None:
        raise InputError("give a mistake bound B, or a class")
    sizes, instance = sample_sizes(bound, eps, delta, n), None
    chosen = None if m is None else sample_size(bound, eps, delta, m)
    if hypotheses and target is not None:
        size, row = chosen or sizes.theorem or sizes.least, hypotheses.find_hypothesis(str(target))
        instance = conversion(hypotheses, row, masses, eps, size.m, learner=learner, bound=bound)
    return PacStudy(sizes, chosen, instance, hypotheses.notes if hypotheses else ())


def explain(
    source: Source | FileResult,
    params: Params | None = None,
    *,
    claim: str | None = None,
    assumptions: bool = True,
    timeout: float = 60.0,
    progress: Progress = _silent,
) -> Explanation:
    """The argument of a file or a claim, its values on a small run, and why each of its `assumptions` is needed."""
    from .teach.explanation import explanation_with_proofs, with_needs

    file, asked = _checked(source, params, [claim] if claim else [], timeout)
    found = explanation_with_proofs(file, asked[0] if asked else None, timeout)
    if not assumptions:
        return found
    progress("Trying the assumptions")
    return with_needs(found, timeout)


@one_at_a_time
def latex(
    source: Source | FileResult,
    params: Params | None = None,
    *,
    claims: str | Iterable[str] = (),
    fragment: bool = False,
    timeout: float = 60.0,
) -> str:
    """These claims or the whole file, with verdicts and witnesses. A `fragment` has no preamble."""
    from .present.latex.document import document
    from .teach.chains.telling import told_proofs

    file, chosen = _checked(source, params, list(listed(claims)), timeout)
    return document(file, chosen, told_proofs(file, chosen or file.claims, timeout), fragment=fragment)


@dataclass(frozen=True)
class ReportPage:
    """One self-contained web page, and the verdicts on it."""

    html: str = field(repr=False)
    results: tuple[FileResult, ...]

    @property
    def status(self) -> Status:
        return gravest(result.status for result in self.results)


def report(
    files: Paths | System | FileResult | Iterable[System | FileResult] = (),
    params: Params | None = None,
    *,
    title: str | None = None,
    timeout: float = 60.0,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress = _silent,
) -> ReportPage:
    """A page about files, or about their results. `timeout` is for checking a file, and again for its searches."""
    from .base.parallel import map_jobs
    from .checking.results import FileResult
    from .pages import written_chapter
    from .present.page.report import chapters, page_html

    given = list(listed(files))
    if params and any(isinstance(each, FileResult) for each in given):
        raise InputError(_CHECKED_ALREADY)
    given = [check(each, params, timeout=timeout) if isinstance(each, System) else each for each in given]
    results = tuple(each for each in given if isinstance(each, FileResult))
    if 0 < len(results) < len(given):
        raise InputError("Give either paths alone, or systems and results.")
    results = results or check_all(given, params, timeout=timeout, jobs=jobs, executor=executor, progress=progress)
    progress("Drawing the page")
    contents = chapters(results)
    write = partial(written_chapter, alone=len(contents) == 1, timeout=timeout)
    return ReportPage(page_html(contents, map_jobs(write, contents, jobs=jobs, executor=executor), title), results)


def new(game: str = ADVICE.name) -> str:
    """The text of a commented starter file."""
    if game not in GAMES:
        raise InputError(f"There is no game `{game}`. The games are {', '.join(GAMES)}.")
    return (Path(__file__).parent / "teach" / "starters" / f"{game}.proof").read_text("utf-8")


def grade(
    exercise: Source,
    submissions: Paths,
    *,
    solution: Source | None = None,
    counterexample: str | Iterable[str] = (),
    as_one: bool = False,
    timeout: float = 60.0,
    jobs: int | None = 1,
    executor: Executor | None = None,
    progress: Progress = _silent,
) -> Grades:
    """Check the files and folders of `submissions` against the exercise that was handed out, which may have holes.

    Each claim that a model `solution` adds earns partial credit. Students must hand in a run that breaks each claim
    named by `counterexample`. With `as_one`, all the files are one student's.
    """
    from .base.parallel import map_jobs
    from .language.holes import load_with_holes
    from .teach import grading
    from .teach.exercise import set_by
    from .teach.submissions import collect

    task = set_by(exercise if isinstance(exercise, System) else load_with_holes(exercise), listed(counterexample))
    handed, skipped = collect(task, list(map(Path, listed(submissions))), as_one=as_one)
    task, needs_no_work = grading.with_rubric(task, None if solution is None else load(solution), timeout)
    done = count(1)
    marks = map_jobs(
        partial(grading.grade, task, timeout=timeout),
        handed,
        jobs=jobs,
        executor=executor,
        progress=lambda _: progress(f"graded {next(done)} of {len(handed)}"),
    )
    return grading.Grades(task.system.path, marks, skipped, needs_no_work)


def _checked(
    source: Source | FileResult, params: Params | None, names: list[str], timeout: float
) -> tuple[FileResult, list[ClaimResult]]:
    """The verdicts of a file, and of the claims that are named. A wrong name is refused before the check."""
    from .checking.results import FileResult

    if not isinstance(source, FileResult):
        system = load(source, params)
    elif source.system and not params:
        system = source.system
    else:
        raise source.error or InputError(_CHECKED_ALREADY)
    for name in names:
        language.find_claim(system, name)
    file = source if isinstance(source, FileResult) else check(system, timeout=timeout)
    return file, [file[name] for name in names]


def _sizes(name: str, given: Range) -> list[int]:
    from .theory.minimax.tables import MAX_CELLS

    sizes = [whole(name, size) for size in islice(listed(given), MAX_CELLS + 1)]
    if not 0 < len(sizes) <= MAX_CELLS:
        raise InputError(f"{name} must be from 1 to {MAX_CELLS:,} whole numbers, the limit of a table's cells.")
    return sorted(set(sizes))
