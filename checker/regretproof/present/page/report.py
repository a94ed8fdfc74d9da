"""One self-contained web page about checked files."""

from __future__ import annotations

import base64
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...base.status import Status
from ...checking.results import ClaimResult, FileResult
from ...language.syntax import Expr, Name, Statement
from ...language.system import Claim, System
from ...teach.argument import algorithm, foundation, is_false, main_theorem, ranges, stands
from ...teach.chains.told import Chain, Told, outline
from ...teach.corrections import correction, differences
from ...teach.curves import Curve
from ...teach.explanation import Explanation
from ...teach.protocol import Sentence, rules
from ...teach.run_table import lasting_names, noun, passing_names, played_names, vote_sides
from ...tightness import Trend
from ..claims import verdict_words
from ..notation import SIGNS, Typesetter, clashing, keyword, symbolic
from ..text import count, paragraphs, printable, titles
from ..text_table import text_table
from ..values import assignments, brief, comparison_text
from ..witnesses import witness_texts
from . import mathml
from .graph import HEIGHT, layout
from .plots import Plot, plot
from .stepper import chance_cell, claim_cells, value_cells

_MARKS = {"good": "✓", "expected": "✗", "bad": "✗", "open": "?"}


@dataclass(frozen=True)
class Chapter:
    """One file as the templates see it. `key` starts the ids of its elements."""

    file: FileResult
    key: str
    proofs: Mapping[str, Told] = field(default_factory=dict)

    @property
    def system(self) -> System:
        assert self.file.system
        return self.file.system

    @property
    def false_claims(self) -> list[ClaimResult]:
        """Those that are expected to be, with theorems first."""
        expected = (each for each in self.file.claims if is_false(each) and not each.status)
        return sorted(expected, key=lambda each: each.claim.kind != "theorem")

    @property
    def troubled(self) -> list[ClaimResult]:
        """What is not as its author expects: the wrong before the open, and a cause before what rests on it."""
        return sorted(
            (each for each in self.file.claims if each.status),
            key=lambda each: (tone(each) != "bad", bool(each.rests_on)),
        )

    @property
    def gist(self) -> ClaimResult | None:
        """The claim that stands for the file in a table of contents."""
        return main_theorem(self.file) or next(filter(stands, self.file.claims), None)

    @property
    def has_loop(self) -> bool:
        file = self.file
        supports = ((each, file[name]) for each in file.claims for name in each.uses if name != each.name)
        return any(each in foundation(file, support) for each, support in supports)

    def outline(self) -> Iterator[tuple[ClaimResult, list[ClaimResult]]]:
        """Each claim at the margin, with the lines of its proof."""
        for result in self.file.claims:
            if result.claim.theorem is None:
                yield result, [each for each in self.file.claims if each.claim.theorem == result.name]

    def formula(self, expr: Expr) -> Markup:
        return mathml.markup(self._setter.expression(expr))

    def statement(self, statement: Statement, unlike: Statement | None = None) -> Markup:
        """With the parts marked in which it differs from `unlike`."""
        marks = tuple(differences(statement.value, unlike.value)) if unlike and statement.value and unlike.value else ()
        return mathml.markup(replace(self._setter, marks=marks).statement(statement))

    def sentence(self, parts: Sentence) -> Markup:
        def typeset(part: str | Expr | Statement | Claim) -> str:
            if isinstance(part, str):
                return part
            if isinstance(part, Claim):
                return Markup('<a class="name" href="#{0}-claim-{1}">{1}</a>').format(self.key, part.name)
            return self.statement(part) if isinstance(part, Statement) else self.formula(part)

        return mathml.with_stops(Markup().join(map(typeset, parts)))

    def side(self, expr: Expr) -> Markup:
        return mathml.markup(self._setter.side(expr))

    def passages(self, result: ClaimResult) -> tuple[Sentence | Chain, ...]:
        return (self.proofs.get(result.name) or outline(result)).passages

    @cached_property
    def _setter(self) -> Typesetter:
        return Typesetter(mathml.MathML(), spelled=clashing(self.system))

    def potential_plot(self, curve: Curve, number: int) -> Plot:
        return plot(
            range(len(curve.values)),
            {"ceiling": curve.ceiling, "floor": curve.floor, "value": curve.values},
            across="rounds played, t",
            label=f"Potential {number} of {self.key} and its bounds, round by round",
            may_be_logarithmic=curve.potential.has_exponential_bound,
            with_cursors=True,
        )

    def tightness_plot(self, found: Trend) -> Plot:
        return plot(
            [getattr(run.witness, found.varies) for run in found.runs],
            {"ceiling": (Fraction(1),) * len(found.runs), "value": tuple(run.ratio for run in found.runs)},
            across="horizon, T" if found.varies == "T" else "indices, n",
            label=f"How close the worst runs of {self.key} come to its bound",
            by_factors=True,
            may_be_logarithmic=False,
        )


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("regretproof.present.page"),
        extensions=["jinja2.ext.do"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = (
        algorithm, assignments, brief, chance_cell, claim_cells, comparison_text, correction, count, is_false, keyword,
        lasting_names, layout, noun, paragraphs, passing_names, played_names, ranges, rules, symbolic,
        tally, text_table, titles, tone, value_cells, verdict_words, vote_sides, witness_texts,
    )  # fmt: skip
    environment.globals.update({helper.__name__: helper for helper in helpers})
    environment.globals.update(MARKS=_MARKS, BOX_HEIGHT=HEIGHT, Name=Name, SIGNS=SIGNS)
    return environment


@cache
def asset(name: str) -> Markup:
    return Markup((Path(__file__).with_name("templates") / name).read_text("utf-8"))


def tone(result: ClaimResult) -> str:
    """A verdict is coloured by what its author expected, so a claim that is proved against expectation is bad."""
    if result.status:
        return "open" if result.status is Status.OPEN else "bad"
    return "expected" if is_false(result) else "good"


def tally(results: Sequence[FileResult]) -> list[tuple[str, str, int]]:
    """A tone, a verdict in words, and how many claims have them. What needs attention is first."""
    counts = Counter((tone(each), verdict_words(each)) for result in results for each in result.claims)
    order = ("bad", "open", "good", "expected")
    return [(*key, counts[key]) for key in sorted(counts, key=lambda key: order.index(key[0]))]


def chapters(results: Sequence[FileResult]) -> list[Chapter]:
    """With keys that make readable links: each file's name, numbered if it is taken."""
    by_key: dict[str, FileResult] = {}
    for number, result in enumerate(results, 1):
        stem = re.sub(r"\W+", "_", Path(result.path).stem)
        by_key[f"{stem}.{number}" if stem in by_key else stem] = result
    return [Chapter(result, key) for key, result in by_key.items()]


def chapter_html(chapter: Chapter, explanation: Explanation, *, alone: bool) -> str:
    template = templates().get_template("chapter.html")
    return template.render(
        c=Chapter(explanation.file, chapter.key, explanation.proofs), explanation=explanation, level=1 if alone else 2
    )


def page_html(contents: Sequence[Chapter], bodies: Sequence[str], title: str | None = None) -> str:
    """The page asks the network for nothing, and its security policy lets only its own script run."""
    is_collection = len(contents) != 1
    template, script = templates().get_template("page.html"), asset("stepper.js")
    html = template.render(
        title=title or ("Proofs of online learning" if is_collection else titles(contents[0].file)[0]),
        is_collection=is_collection,
        results=[chapter.file for chapter in contents],
        folders=[(folder, list(inside)) for folder, inside in groupby(contents, _folder)],
        bodies=map(Markup, bodies),
        style=asset("report.css"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return printable(html)


def _folder(chapter: Chapter) -> str:
    return Path(chapter.file.path).parent.name.replace("_", " ")
