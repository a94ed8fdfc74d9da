"""What checking a file returns: frozen data, for presenters and for users of the API."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from ..base.display import Displayable
from ..base.errors import InputError
from ..base.status import Status, gravest
from ..exact.witness import Witness
from ..language.system import Claim, System
from ..prove.outcomes import Obstacle, ProofPart


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    CHECKED = "checked"
    UNPROVED = "unproved"
    GRANTED = "granted"
    CONDITIONAL = "conditional"

    @property
    def is_open(self) -> bool:
        """Whether the claim may yet be true or false."""
        return self in (Verdict.UNPROVED, Verdict.GRANTED, Verdict.CONDITIONAL)


class InCoq(StrEnum):
    """What became of a proof that was to be exported."""

    EXPORTED = "exported"
    ACCEPTED = "accepted"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class ClaimResult(Displayable):
    """`assumptions` are those the verdict rests on. `uses` and `proof` are filled for `proved` and `conditional`.

    `granted` names all the granted claims that a `conditional` one rests on, however indirectly.
    `witness` has been replayed. If it has one expert, `witness_with_two` is the smallest found with two.
    A false claim about classes has `hypotheses`, a smallest class as rows of 0 and 1, with its figures as witness.
    `ruled_out` is what its assumptions exclude from every round, though one would expect it in some.
    `timed_out` says that the clock stopped the work on it. `searched_long` says that it had the long search, and
    `would_follow` that the claims it rests on would be enough to prove it.
    `coq` is set if its proof was to be exported, and `coq_reason` says why it was left out.
    """

    claim: Claim
    verdict: Verdict
    assumptions: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    proof: tuple[ProofPart, ...] = ()
    witness: Witness | None = None
    witness_with_two: Witness | None = None
    hypotheses: tuple[str, ...] | None = None
    found_by: str | None = None
    reason: str | None = None
    searched: str | None = None
    obstacle: Obstacle | None = None
    timed_out: bool = False
    ruled_out: tuple[str, ...] = ()
    granted: tuple[str, ...] = ()
    would_follow: bool = False
    searched_briefly: str | None = None
    searched_long: bool = False
    coq: InCoq | None = None
    coq_reason: str | None = None
    system: System | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.claim.name

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The false or unproved claims that hold it up."""
        return self.obstacle.rests_on if self.obstacle else ()

    @property
    def supports(self) -> tuple[str, ...]:
        """The other claims that it was proved from, or rests on."""
        return tuple(name for name in self.uses or self.rests_on if name != self.name)

    @property
    def is_false_from_the_start(self) -> bool:
        """An invariant that fails before any round."""
        is_refuted = self.claim.kind == "invariant" and self.verdict is Verdict.REFUTED
        return is_refuted and any(each and not each.length for each in (self.witness, self.witness_with_two))

    @property
    def caution(self) -> str | None:
        return f"the assumptions rule out {' and '.join(self.ruled_out)}" if self.ruled_out else None

    @property
    def status(self) -> Status:
        if self.verdict.is_open or (self.claim.refute and self.verdict is Verdict.CHECKED):
            return Status.OPEN
        expected = (Verdict.REFUTED, Verdict.UNDEFINED) if self.claim.refute else (Verdict.PROVED, Verdict.CHECKED)
        return Status.AS_EXPECTED if self.verdict in expected else Status.WRONG


@dataclass(frozen=True)
class FileResult(Displayable):
    """The verdicts of one file, or the error that kept it from being read.

    `timed_out` says that the clock cut some work short. `leaves` pairs a claim's name with a problem in SMT-LIB.
    `searching` names the claims that the long search is yet to try. It is empty in a final result.
    `coq` is the text of its file for Coq, if any proof was exported.
    """

    path: str
    system: System | None = None
    claims: tuple[ClaimResult, ...] = ()
    error: InputError | None = None
    timed_out: bool = False
    leaves: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    searching: tuple[str, ...] = ()
    coq: str | None = field(default=None, repr=False)

    def __getitem__(self, name: str) -> ClaimResult:
        return {result.name: result for result in self.claims}[name]

    @property
    def cautions(self) -> tuple[str, ...]:
        """A sentence for each thing that the file's assumptions, or a theorem's own, rule out."""
        by_owner = {result.claim.scope.owner: result.ruled_out for result in self.claims if result.ruled_out}
        everywhere = by_owner.pop(None, ())
        sentences = [f"The assumptions rule out {what}." for what in everywhere]
        for owner, own in by_owner.items():
            sentences += (f"The assumptions of `{owner}` rule out {what}." for what in own if what not in everywhere)
        return tuple(sentences)

    @property
    def status(self) -> Status:
        unexported = (Status.OPEN for result in self.claims if result.coq is InCoq.LEFT_OUT)
        return Status.BAD_INPUT if self.error else gravest([*(result.status for result in self.claims), *unexported])
