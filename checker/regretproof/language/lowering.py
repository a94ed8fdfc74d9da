"""Statements to a System: each claim gets its formula and its scope."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from . import library
from .algorithm import Algorithm, needs_game
from .calls import Definitions
from .expressions import suggestion
from .games import CLASS_FIGURES
from .names import Names, is_bits
from .schedule import Schedule, game_scope
from .statements import read_statements
from .syntax import CLAIM_KINDS, Expr, Name, Naturals, Place, Reduce, Statement
from .system import Claim, Scope, Stage, Symbol, System, Value
from .tokens import Source
from .trees import domain_parts, means, reads, walk, without_means


def lower(source: Source, fixed: Mapping[str, Value]) -> System:
    prose, statements = read_statements(source)
    if not statements:
        raise source.error(Place(1, 1), "The file has no statements. `regretproof new` writes one to start from.")
    resolved, algorithm = resolve(source, statements)
    scopes = _scopes(algorithm, fixed) if algorithm else {}
    claims: dict[str, Claim] = {}
    for written, statement in zip(statements, resolved, strict=True):
        for place, claim in _claims(source, written, statement, algorithm, scopes):
            if claim.name in claims:
                first = claims[claim.name].line
                raise source.error(place, f"There is already a claim `{claim.name}` on line {first}. Rename one.")
            claims[claim.name] = claim
    game, symbols = (algorithm.game, algorithm.names.symbols) if algorithm else (None, {})
    return System(source.path, source.text, prose, statements, game, symbols, scopes.get(None), tuple(claims.values()))


def resolve(source: Source, statements: Sequence[Statement]) -> tuple[list[Statement], Algorithm | None]:
    """The statements with their calls resolved, and the algorithm if they have one."""
    resolved = list(map(Definitions(source).read, statements))
    return resolved, Algorithm(source, resolved) if any(map(needs_game, statements)) else None


def _scopes(algorithm: Algorithm, fixed: Mapping[str, Value]) -> dict[str | None, Scope]:
    """The file's scope under None, and one for each theorem that has conditions of its own."""
    conditions: dict[str | None, list[Statement]] = {None: []}
    for each in algorithm.of("assume", "with"):
        conditions.setdefault(each.theorem, []).append(each)
    return {
        owner: game_scope(algorithm, conditions[None] + own if owner else own, owner, fixed)
        for owner, own in conditions.items()
    }


def _claims(
    source: Source,
    written: Statement,
    statement: Statement,
    algorithm: Algorithm | None,
    scopes: Mapping[str | None, Scope],
) -> Iterator[tuple[Place, Claim]]:
    """`statement` is the `written` one with its calls resolved."""
    line = statement.place.line
    if statement.keyword == "from":
        yield from _imported(source, statement)
    elif statement.keyword in CLAIM_KINDS and statement.value:
        if algorithm and needs_game(statement):
            scope = scopes.get(statement.theorem or statement.name, scopes[None])

            def expanded(expr: Expr) -> Expr:
                return algorithm.names.expand(without_means(expr) if means(expr) and not scope.draws else expr)

            hints = tuple(hint._replace(terms=tuple(map(expanded, hint.terms))) for hint in statement.hints)
            yield statement.name_place, Claim(written, expanded(statement.value), scope, line, hints=hints)
        elif statement.name in scopes:
            raise source.error(statement.place, "A claim about classes has no `assume`. Write `A implies B`.")
        else:
            scope = _own_scope(source, statement)
            yield statement.name_place, Claim(written, statement.value, scope, line, hints=statement.hints)


def _own_scope(source: Source, statement: Statement) -> Scope:
    """The scope of a lemma or a claim about classes, which sees only its own variables."""
    assert statement.value
    variables = statement.variables
    remedy = "A lemma sees only its own variables: list them after it, as in `for v in [0, 1]`."
    if statement.about_classes:
        used = reads(statement.value)
        variables = tuple((Name(figure), Naturals()) for figure in CLASS_FIGURES if figure in used)
        remedy = f"A claim about classes may use {', '.join(CLASS_FIGURES)}."
    names = Names(source, unknown=remedy)
    schedule = Schedule(names)

    for variable, domain in variables:
        for end in domain_parts(domain):
            _check_alone(names, end, boolean=False)
        names.declare(Symbol(variable.name, "param", boolean=is_bits(domain)), variable.place)
        schedule.bind(variable.name, Stage.PARAMETER, domain, statement.place.line)
    _check_alone(names, statement.value, boolean=True)
    for hint in statement.hints:
        for term in hint.terms:
            _check_alone(names, term, boolean=False)
    return Scope(tuple(schedule.actions))


def _check_alone(names: Names, expr: Expr, *, boolean: bool) -> None:
    names.resolve(expr, vector=False)
    names.check_types(expr, boolean=boolean)
    names.check_means(expr, allowed=False, over_runs=False)
    for node in walk(expr):
        if isinstance(node, Reduce):
            raise names.source.error(node.place, f"Outside a game there is no index for `{node.op}` to range over.")


def _imported(source: Source, statement: Statement) -> Iterator[tuple[Place, Claim]]:
    files = library.files()
    if statement.name not in files:
        remedy = suggestion(statement.name, files) or " Shared lemmas are in `calculus`."
        raise source.error(statement.name_place, f"The library has no file `{statement.name}`.{remedy}")
    other = library.read(files[statement.name])
    statements = read_statements(other)[1]
    definitions, own_claims = Definitions(other, statements), {each.name for each in statements}
    lemmas = {
        each.name: each
        for each in statements
        if each.keyword == "lemma" and not (each.refute or each.theorem or each.about_classes)
    }
    for name in statement.imports:
        if name.name not in lemmas:
            remedy = suggestion(name.name, lemmas) or f" It has: {', '.join(lemmas) or 'none'}."
            raise source.error(name.place, f"`{statement.name}` has no lemma `{name.name}`.{remedy}")
        written = lemmas[name.name]
        lemma = definitions.read(written)
        assert lemma.value
        hints = tuple(hint for hint in lemma.hints if hint.name not in own_claims)
        scope = _own_scope(other, lemma)
        yield name.place, Claim(written, lemma.value, scope, statement.place.line, statement.name, hints)
