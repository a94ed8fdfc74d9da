"""The figures of a class, with their evidence."""

from __future__ import annotations

from collections.abc import Sequence

from gmpy2 import mpq
from rich.text import Text
from rich.tree import Tree

from ...exact import numbers
from ...exact.reals import log2
from ...theory.certificates import MistakeTree
from ...theory.figures import Figures
from ..text import count, one_line
from .layout import OPEN, QUIET, Lines, indent, labelled, table

_DRAWN_LEVELS = 3
_LONGEST_ROW = 40


def class_view(title: str, figures: Figures, *, whole_tree: bool = False) -> Lines:
    hypotheses, names = figures.hypotheses, list(map(one_line, figures.hypotheses.point_names))
    randomized = figures.randomized
    size = "1 hypothesis" if hypotheses.size == 1 else f"{hypotheses.size:,} hypotheses"
    yield Text.assemble((one_line(title), "bold"), f": {size} on {count(hypotheses.points, 'point')}")
    yield from (Text(note, QUIET) for note in hypotheses.notes)
    yield ""
    yield labelled(
        [
            ("VC dimension", str(figures.vc)),
            ("optimal mistake bound (Littlestone)", str(figures.littlestone)),
            ("randomized mistake bound", " to ".join(map(numbers.text, sorted({randomized.low, randomized.high})))),
            ("Halving's worst case", str(figures.halving)),
            ("log2 |H|", numbers.text(log2(mpq(hypotheses.size)), 4)),
            ("|H| - 1", f"{hypotheses.size - 1:,}"),
        ]
    )
    if not (figures.exact and randomized.exact):
        yield Text("The search reached its limit where two numbers stand. A larger --effort may narrow them.", OPEN)
    if figures.tree is None:
        return
    yield "\nShattered points: " + ", ".join(names[point] for point in figures.shattered)
    depth = figures.littlestone.low
    levels = depth if whole_tree else min(depth, _DRAWN_LEVELS)
    yield f"\nA shattered tree of depth {depth}" + (" (--tree draws all of it):" if levels < depth else ":")
    yield indent(_drawn(figures.tree, names, levels))
    yield from _halving_run(figures)


def _drawn(tree: MistakeTree, names: Sequence[str], levels: int, label: str = "") -> Tree:
    below = [(label, branch) for label in (0, 1) if (branch := tree.after(label))]
    cut = " …" if below and levels == 1 else ""
    drawing = Tree(Text(f"{label}ask {names[tree.point]}{cut}"), guide_style=QUIET)
    if levels > 1:
        drawing.children = [_drawn(branch, names, levels - 1, f"if {label}: ") for label, branch in below]
    return drawing


def _halving_run(figures: Figures) -> Lines:
    hypotheses, target = figures.hypotheses, figures.halving_run.target
    labels = f" ({hypotheses.rows[target]})" if hypotheses.points <= _LONGEST_ROW else ""
    name = one_line(hypotheses.name(target))
    yield f"\nHalving makes {count(figures.halving.low, 'mistake')} on target {name}{labels}:"
    alive, rows = hypotheses.everyone, []
    for point, errs in zip(figures.halving_run.points, figures.errs, strict=True):
        label = hypotheses.label(target, point)
        votes = [f"{hypotheses.agreeing(alive, point, side).bit_count():,}" for side in (0, 1)]
        outcome = [str(1 - label), str(label), "mistake"] if errs else [str(label), str(label), ""]
        rows.append([one_line(hypotheses.point_names[point]), *votes, *outcome])
        alive = hypotheses.agreeing(alive, point, label)
    yield indent(table(["point", "say 0", "say 1", "predicts", "label", ""], rows, left={"point"}))
