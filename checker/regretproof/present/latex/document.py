"""Lecture notes in LaTeX: the game, each proved claim with its `proof`, and each false one with its witness."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...checking.results import ClaimResult, FileResult, Verdict
from ...language.syntax import Expr, Statement
from ...language.system import Claim
from ...teach.argument import algorithm, as_derived, is_false, ranges
from ...teach.chains.told import Chain, Told, outline
from ...teach.corrections import correction
from ...teach.protocol import Sentence, rules
from ..claims import verdict_with_grants
from ..notation import Typesetter, clashing, keyword, symbolic
from ..text import paragraphs, titles
from ..text_table import TextTable
from ..witnesses import witness_texts
from .markup import LaTeX, source, text

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}{Lemma}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\emergencystretch}{3em}
\begin{document}"""
_NEEDS = r"""% Needs \usepackage{amsmath,amssymb,graphicx}. It uses your own theorem, lemma and proof, if you have them.
\ifcsname theorem\endcsname\else\newtheorem{theorem}{Theorem}\fi
\ifcsname lemma\endcsname\else\newtheorem{lemma}{Lemma}\fi
\ifcsname proof\endcsname\else\newenvironment{proof}{\par\noindent\emph{Proof.}}{\hfill$\square$\par}\fi"""
_CHAIN_MACROS = r"""\providecommand{\chainline}[2]{\par\noindent\hangindent=5em\rightskip=0pt plus 8em\relax
\makebox[3em][r]{$#1$\ }$\displaystyle #2$}
\providecommand{\chainreason}[1]{{\unskip\nobreak\hfill\penalty50\hskip2em\hbox{}\nobreak\hfill
{\small(#1)}\parfillskip=0pt\par}}"""
_HEADINGS = {"have": "Claim"}
_AT_MOST_A_LINE = r"\ifdim\width>\linewidth\linewidth\else\width\fi"


def document(
    file: FileResult,
    chosen: Sequence[ClaimResult] = (),
    told: Mapping[str, Told] | None = None,
    *,
    fragment: bool = False,
) -> str:
    """The chosen claims, or the whole file. A theorem follows its lemmas, and what is expected to be false is last."""
    notes = _Notes(file, told or {})
    blocks = [] if chosen else list(notes.opening())
    names = {each.name for each in chosen or file.claims}
    wanted = [each for each in as_derived(file.claims) if each.name in names]
    told_in_a_proof = {line.name for each in wanted if _is_proved(each) for line in notes.proof_lines(each)}
    results = [each for each in wanted if each.name not in told_in_a_proof]
    for result in sorted(results, key=lambda each: is_false(each) and not each.status):
        blocks += notes.proved(result) if _is_proved(result) else notes.other(result)
    blocks = [_NEEDS, _CHAIN_MACROS, *blocks] if fragment else [_PREAMBLE, _CHAIN_MACROS, *blocks, r"\end{document}"]
    return "\n\n".join("\n".join(map(_wrapped, block.split("\n"))) for block in blocks) + "\n"


class _Notes:
    """The blocks of the notes on one file."""

    def __init__(self, file: FileResult, told: Mapping[str, Told]) -> None:
        assert file.system
        self._file, self._system, self._told = file, file.system, told
        self._setter = Typesetter(LaTeX(), spelled=clashing(file.system))

    def opening(self) -> Iterator[str]:
        title, subtitle, about = titles(self._file)
        yield rf"\section*{{\raggedright {text(title)}}}"
        if subtitle:
            yield rf"\emph{{{text(subtitle)}}}"
        for lead, rest in about:
            yield rf"\textbf{{{text(lead)}}} {text(rest)}" if lead else text(rest)
        if game := rules(self._system):
            yield rf"\paragraph{{The game.}} {self._sentence(game.opening)}"
            yield _list("enumerate", (rf"\item {self._sentence(step)}" for step in game.each_round))
            key = (rf"\item {self._sentence(term)}: {self._sentence(meaning)}." for term, meaning in game.key)
            yield "\n".join([r"\paragraph{Notation.}\mbox{}", _list("itemize", key)])
            yield "\n".join([r"\paragraph{The algorithm.}\mbox{}", _list("description", self._algorithm())])

    def _algorithm(self) -> Iterator[str]:
        for each in algorithm(self._system):
            remark = rf" \\ \emph{{{text(each.prose)}}}" if each.prose.strip() else ""
            yield rf"\item[{keyword(each)}] {self._inline(each)}{remark}"

    def proof_lines(self, theorem: ClaimResult) -> list[ClaimResult]:
        """The proved claims under a theorem that share its conditions, and so belong inside its proof."""
        own = (each for each in self._file.claims if each.claim.theorem == theorem.name)
        return [each for each in own if _is_proved(each) and each.claim.scope.has_game]

    def proved(self, result: ClaimResult) -> Iterator[str]:
        claim = result.claim
        kind = "theorem" if claim.kind == "theorem" else "lemma"
        lines = [rf"\begin{{{kind}}}[{_code(claim.name)}]"]
        if kind == "theorem" and (free := ranges(self._system, claim)):
            lines.append(f"Let {', '.join(map(self._inline, free))}.")
        if result.assumptions:
            lines.append(f"Suppose {self._conditions(result)}.")
        lines.append(f"{_when(result)}," if claim.scope.has_game else "We have")
        yield "\n".join([*lines, self._display(result), rf"\end{{{kind}}}"])
        proof = []
        for line in self.proof_lines(result):
            proof += [f"{_when(line)} we have {_code(line.name)}:", self._display(line), *self._argument(line), ""]
        proof += ["Now for the theorem itself."] if proof else []
        proof += self._argument(result)
        yield "\n".join([r"\begin{proof}\leavevmode", *proof, r"\end{proof}"])

    def _argument(self, result: ClaimResult) -> Iterator[str]:
        """The author's prose, and then the proof as it is told."""
        yield from _prose(result)
        for passage in (self._told.get(result.name) or outline(result)).passages:
            yield self._chain(passage) if isinstance(passage, Chain) else self._sentence(passage)

    def _chain(self, shown: Chain) -> str:
        """Each link is a paragraph, so that TeX can break a long one. Its reason is flush right, below if need be."""
        lines = [r"\par\nopagebreak\smallskip{\setlength{\parskip}{0.3em}"]
        lines.append(r"\chainline{}{" + source(self._setter.side(shown.first)) + r"}\par\nopagebreak")
        for link in shown.links:
            relation, *value = self._setter.side(link.value, link.op)
            lines.append(rf"\chainline{{{relation}}}{{{source(value)}}}\chainreason{{{self._sentence(link.reason)}}}")
        return "\n".join([*lines, r"}\nopagebreak\smallskip\noindent"])

    def other(self, result: ClaimResult) -> Iterator[str]:
        """A claim that is false or open is no theorem, and gets no such environment."""
        kind = _HEADINGS.get(result.claim.kind, result.claim.kind.title())
        heading = rf"\paragraph{{{kind} {_code(result.name)}}} ({text(verdict_with_grants(result))})"
        lines = [heading, self._display(result)]
        if result.assumptions:
            lines.append(f"Given {self._conditions(result)}.")
        lines += _prose(result)
        if used := result.supports:
            lines.append(f"It {'uses' if result.uses else 'rests on'} {', '.join(map(_code, used))}.")
        yield "\n".join(lines)
        for each in witness_texts(self._system, result):
            listed = f" Its rounds are {_code(each.rounds)}." if each.rounds else ""
            yield rf"\emph{{Witness:}} {self._symbolic('; '.join(filter(None, (each.setting, each.failure))))}.{listed}"
            if each.table:
                yield self._table(each.table)
        if is_false(result) and (right := correction(self._file, result)):
            given = f" given {self._conditions(right)}" if right.assumptions else ""
            yield f"What holds instead{given} is {_code(right.name)}:\n{self._display(right)}"

    def _table(self, table: TextTable) -> str:
        headings = [self._symbolic(column.heading) for column in table.columns]
        lines = [rf"\begin{{tabular}}{{{'l' * (len(headings) + 1)}}}", r"\hline", _row(headings), r"\hline"]
        lines += (_row(map(_cell, row), r"$\leftarrow$ fails" if fails else "") for row, fails in table.printed_rows())
        tabular = "\n".join([*lines, r"\hline", r"\end{tabular}"])
        tabular = rf"\resizebox{{{_AT_MOST_A_LINE}}}{{!}}{{{tabular}}}"
        if table.note:
            tabular += "\n" + rf"\par\nopagebreak {text(table.note)}"
        return "\n".join([r"\begin{center}\small", tabular, r"\end{center}"])

    def _conditions(self, result: ClaimResult) -> str:
        """What the verdict assumes, without the keywords."""
        written = {each.text: self._inline(each) for each in result.claim.scope.conditions}
        return "; ".join(written.get(each) or self._symbolic(each) for each in result.assumptions)

    def _sentence(self, parts: Sentence) -> str:
        def typeset(part: str | Expr | Statement | Claim) -> str:
            if isinstance(part, Claim):
                return _code(part.name)
            return " ".join(map(text, part.split(" "))) if isinstance(part, str) else self._inline(part)

        return "".join(map(typeset, parts))

    def _inline(self, written: Expr | Statement) -> str:
        row = self._setter.statement(written) if isinstance(written, Statement) else self._setter.expression(written)
        return f"${source(row)}$"

    def _display(self, result: ClaimResult) -> str:
        """Centred inline mathematics, since TeX breaks that across lines. It stays on the page of the words before."""
        formula = rf"$\displaystyle {source(self._setter.statement(result.claim.statement))}$"
        return "\n".join([r"\par\nopagebreak\smallskip{\centering", formula, r"\par}\smallskip"])

    def _symbolic(self, written: str) -> str:
        return text(symbolic(self._system, written))


def _is_proved(result: ClaimResult) -> bool:
    return result.verdict is Verdict.PROVED and not result.claim.refute


def _when(result: ClaimResult) -> str:
    return "In every round" if result.claim.kind == "step" else "At every $t$"


def _prose(result: ClaimResult) -> list[str]:
    return [text(" ".join(paragraph)) for paragraph in paragraphs(result.claim.statement.prose)]


def _code(words: str) -> str:
    return rf"\texttt{{{text(words)}}}"


def _wrapped(line: str) -> str:
    return textwrap.fill(line, 110, break_long_words=False, break_on_hyphens=False)


def _list(kind: str, items: Iterable[str]) -> str:
    tight = r"\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}"
    return "\n".join([rf"\begin{{{kind}}}{tight}", *items, rf"\end{{{kind}}}"])


def _row(cells: Iterable[str], remark: str = "") -> str:
    return " & ".join([*cells, remark]) + r" \\"


def _cell(cell: str) -> str:
    """A minus is no hyphen."""
    return r"\ ".join(text(re.sub(r"^-", "−", entry)) for entry in cell.split())
