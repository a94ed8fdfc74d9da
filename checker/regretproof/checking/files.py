"""Checking many files."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

from ..base.errors import InputError
from ..base.parallel import map_jobs
from ..language import fix, library, load
from ..language.system import System, Value
from .options import CheckOptions
from .results import FileResult

_Job = tuple[System, CheckOptions]


def check_paths(
    paths: Iterable[str | PathLike[str]],
    options: CheckOptions | None = None,
    *,
    settings: Mapping[str, Value] | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[str], object] | None = None,
    on_result: Callable[[FileResult], object] | None = None,
) -> tuple[FileResult, ...]:
    """Check files, folders and library names; with none, the library. A broken file does not stop the others.

    Each of `settings` applies to the files that have such a parameter. `on_result` is given each result, in order, as
    soon as it is known; if there is one file, also its verdicts before the long search.
    """
    say, tell = progress or (lambda _: None), on_result or (lambda _: None)
    if options and options.coq == "run":
        from ..coq.running import built_library

        built_library(say)  # Once, and not in each process.
    jobs_by_path = _jobs(_load_all(library.find(paths), settings or {}), options or CheckOptions())
    results = {path: job for path, job in jobs_by_path.items() if isinstance(job, FileResult)}
    work = [job for job in jobs_by_path.values() if not isinstance(job, FileResult)]
    untold = deque(jobs_by_path)

    def tell_in_order() -> None:
        while untold and untold[0] in results:
            tell(results[untold.popleft()])

    def arrive(result: FileResult) -> None:
        results[result.path] = result
        tell_in_order()
        say(f"checked {len(results)} of {len(jobs_by_path)} files")

    tell_in_order()
    check = partial(_check, progress=say, early=tell) if len(jobs_by_path) == 1 and executor is None else _check
    map_jobs(check, work, jobs=jobs, executor=executor, progress=arrive)
    return tuple(results[path] for path in jobs_by_path)


def _check(
    job: _Job, progress: Callable[[str], object] | None = None, early: Callable[[FileResult], object] | None = None
) -> FileResult:
    from .claims import check_system  # The searches are slow to load, and `run` needs only the results.

    try:
        return check_system(*job, progress, early)
    except InputError as error:
        return FileResult(job[0].path, error=error)


def _jobs(loaded: Sequence[FileResult], options: CheckOptions) -> dict[str, _Job | FileResult]:
    """With `only`, a file is left out if it has none of the claims. A name that no file has is an error in each."""
    known = {claim.name for each in loaded if each.system for claim in each.system.claims}
    jobs: dict[str, _Job | FileResult] = {}
    for each in loaded:
        if not each.system:
            jobs[each.path] = each
            continue
        of_others = known - {claim.name for claim in each.system.claims}
        own = tuple(name for name in options.only if name not in of_others)
        if own or not options.only:
            jobs[each.path] = each.system, replace(options, only=own)
    return jobs


def _load_all(files: Sequence[Path], settings: Mapping[str, Value]) -> list[FileResult]:
    def attempt(path: str, read: Callable[[], System]) -> FileResult:
        try:
            return FileResult(path, read())
        except InputError as error:
            return FileResult(path, error=error)

    def parameters(system: System | None) -> set[str]:
        return {each.name for each in system.scope.parameters} if system and system.scope else set()

    loaded = [attempt(str(path), partial(load, path)) for path in files]
    # A name that no file has goes to all of them, so that each reports it.
    known = set().union(*(parameters(each.system) for each in loaded))
    for number, each in enumerate(loaded):
        if each.system:
            own = {
                name: value for name, value in settings.items() if name in parameters(each.system) or name not in known
            }
            loaded[number] = attempt(each.path, partial(fix, each.system, own))
    return loaded
