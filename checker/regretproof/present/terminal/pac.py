"""Sample sizes and chances of failure."""

from __future__ import annotations

from rich.console import RenderableType
from rich.text import Text

from ...exact.numbers import text
from ...theory.pac import Conversion, PacStudy, SampleSize
from ..text import count
from .layout import BAD, GOOD, QUIET, Lines, indent, labelled, table


def pac_view(study: PacStudy) -> Lines:
    sizes = study.sizes
    yield Text(f"Mistake bound B = {sizes.bound}, eps = {text(sizes.eps)}, delta = {text(sizes.delta)}", "bold")
    yield from (Text(note, QUIET) for note in study.notes)
    yield ""
    named = {"(B/eps) ln(B/delta)": sizes.theorem, "least that suffices": sizes.least, "chosen": study.chosen}
    rows = ([name, *_size_cells(size)] for name, size in named.items() if size)
    yield table(["sample size", "examples", "per test", "worst failure", "within delta"], rows, left={"sample size"})
    if sizes.theorem is None:
        yield "The theorem's size has no value at B = 0. A learner that never errs needs no examples."
    n = f"2^{sizes.bound}" if sizes.n is None else f"{sizes.n:,}"
    yield f"\nA consistent pick among n = {n} needs at most ln(n/delta)/eps: {count(sizes.finite_class, 'example')}."
    if study.instance:
        yield from _instance_text(study.instance)


def _size_cells(size: SampleSize) -> list[RenderableType]:
    return [f"{size.m:,}", f"{size.run:,}", text(size.failure), Text("yes", GOOD) if size.suffices else Text("no", BAD)]


def _instance_text(instance: Conversion) -> Lines:
    yield f"\nOn this target and distribution, with {instance.learner} and {count(instance.m, 'example')}:"
    rows = {
        "error of the first hypothesis": instance.first_error,
        "chance of an output with error above eps": instance.failure,
        "chance that no hypothesis passes its test": instance.untested,
    }
    yield indent(labelled((label, text(value)) for label, value in rows.items()))
