"""Squares that add up to 0, guessed in floating point. Whoever asks must check the guess exactly.

Most inequalities of interest are tight somewhere, and then only squares that vanish there will do, which plain rounding
would miss. So a semidefinite programme finds the most spread-out solution, and lattice reduction finds the short whole
vectors that it covers. They are the basis of the next round.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import Any, NamedTuple, TypeAlias

import flint
import numpy as np

from ...base.budget import Budget

Array: TypeAlias = Any
ROUNDS = 7
_NEWTON_STEPS = 60
_NOISE = 1e-11
# A vector of which a solution holds less than this is taken to be no part of it.
_LEAST_WEIGHT = 1e-6
_FLOPS_OF_A_STEP = 2000


class Gram(NamedTuple):
    """`table[:, j, k]` has the coefficients of g b[j] b[k], for a g that is not negative and monomials b with b[0] = 1.

    The rows of `basis` are the combinations of the b that may still be squared.
    """

    table: Array
    is_strict: bool
    basis: Array

    def in_basis(self) -> Array:
        return self.basis @ self.table @ self.basis.T


class Square(NamedTuple):
    """The g of a block, times the square of this whole combination of its monomials."""

    block: int
    root: Array


def guesses(tables: Sequence[Array], strict: Sequence[bool], budget: Budget) -> Iterator[list[Square]]:
    """Squares of which some positive multiples seem to add up to 0, with a strict g among them."""
    blocks = [Gram(table, flag, np.eye(table.shape[1])) for table, flag in zip(tables, strict, strict=True)]
    blocks = _without_lone_terms(blocks, budget)
    for _ in range(ROUNDS):
        if not any(block.is_strict and len(block.basis) for block in blocks):
            return
        yield from _among_pairs(blocks, budget)
        live = [place for place, block in enumerate(blocks) if len(block.basis)]
        roots = _centre([blocks[place].in_basis() for place in live], budget)
        changes = [_short_vectors(root) for root in roots]
        if all(len(change) == len(root) for change, root in zip(changes, roots, strict=True)):
            # Nothing more must vanish, so there is room for rounding.
            changes = [_rounded_factor(root) for root in roots]
        for place, change in zip(live, changes, strict=True):
            blocks[place] = blocks[place]._replace(basis=change @ blocks[place].basis)


def _without_lone_terms(blocks: list[Gram], budget: Budget) -> list[Gram]:
    """Drop each monomial whose square has a term that nothing could cancel."""
    while True:
        budget.spend(sum(40 + block.table.size // 200 for block in blocks))
        tables = [block.in_basis() for block in blocks]
        squares = [np.diagonal(table, axis1=1, axis2=2) for table in tables]
        mixed = np.any([np.triu(table, 1).any(axis=(1, 2)) for table in tables], axis=0)
        lone = ~mixed & ((np.hstack(squares) > 0).any(axis=1) != (np.hstack(squares) < 0).any(axis=1))
        if not lone.any():
            return blocks
        kept = (~each[lone].any(axis=0) for each in squares)
        blocks = [block._replace(basis=block.basis[keep]) for block, keep in zip(blocks, kept, strict=True)]


def _among_pairs(blocks: Sequence[Gram], budget: Budget) -> Iterator[list[Square]]:
    """From the basis vectors, their sums and their differences. Best is a strict g by itself, which cannot be 0."""
    squares: list[Square] = []
    columns: list[Array] = []
    for place, block in enumerate(blocks):
        basis, table = block.basis, block.in_basis().T
        squares += (Square(place, root) for root in (np.eye(basis.shape[1])[0], *basis))
        columns += block.table[:, 0, 0], *(table[j, j] for j in range(len(basis)))
        for (j, k), sign in product(combinations(range(len(basis)), 2), (1, -1)):
            squares.append(Square(place, basis[j] + sign * basis[k]))
            columns.append(table[j, j] + table[k, k] + 2 * sign * table[j, k])
    matrix = np.array(columns).T
    budget.spend(30 * len(squares))
    matrix = matrix[matrix.any(axis=1)] / np.maximum(np.linalg.norm(matrix, axis=0), _NOISE)
    strict = np.array([blocks[square.block].is_strict for square in squares])
    constant = np.array([not square.root[1:].any() for square in squares])
    for wanted in (strict & constant, strict):
        if support := _support(np.vstack([matrix, wanted]), budget):
            yield [squares[place] for place in support]


def _support(matrix: Array, budget: Budget) -> list[int]:
    """Columns of which a positive combination is (0, …, 0, 1), if any: Lawson and Hanson's least squares."""
    target = np.eye(len(matrix))[-1]
    chosen, weights = np.zeros(0, int), np.zeros(0)
    for _ in range(3 * len(matrix)):
        residue = target - matrix[:, chosen] @ weights
        if (distance := np.linalg.norm(residue)) < _NOISE:
            return [int(each) for each in chosen[weights > _NOISE]]
        gains = residue @ matrix
        gains[chosen] = 0
        if gains.max() < 1e-9 * distance:
            break
        chosen, weights = np.append(chosen, gains.argmax()), np.append(weights, 0)
        while True:
            budget.spend(80 + (matrix.size + 4 * len(matrix) * len(chosen) ** 2) / _FLOPS_OF_A_STEP)
            best = np.linalg.lstsq(matrix[:, chosen], target, rcond=None)[0]
            if (best >= 0).all():
                weights = best
                break
            room = np.divide(weights, weights - best, out=np.ones_like(best) * 2, where=best < 0)
            weights = weights + room.min() * (best - weights)
            chosen, weights = np.delete(chosen, room.argmin()), np.delete(np.maximum(weights, 0), room.argmin())
    return []


def _centre(tables: Sequence[Array], budget: Budget) -> list[Array]:
    """For each table an R, such that the matrices X = R R' weight the tables to nearly 0.

    Newton's method for the largest log det X - trace X. Blocks of one size are stacked, for speed.
    """
    places = defaultdict(list)
    for place, table in enumerate(tables):
        places[table.shape[1]].append(place)
    stacks = [np.stack([tables[place] for place in group], axis=1) for group in places.values()]
    left, sizes, _ = np.linalg.svd(_flat(stacks), full_matrices=False)
    independent = left[:, sizes > _NOISE * sizes.max(initial=0)].T
    stacks = [np.tensordot(independent, stack, 1) for stack in stacks]
    roots = [np.tile(np.eye(size), (len(group), 1, 1)) for size, group in places.items()]
    error = 1.0
    for _ in range(_NEWTON_STEPS):
        scaled = _flat([_turned(root) @ stack @ root for root, stack in zip(roots, stacks, strict=True)])
        budget.spend(300 + scaled.size * (100 + 4 * len(scaled)) / _FLOPS_OF_A_STEP)
        aim = np.concatenate([(2 * np.eye(root.shape[1]) - _turned(root) @ root).ravel() for root in roots])
        across = np.linalg.qr(scaled.T)[0]
        parts = np.split(aim - across @ (aim @ across), np.cumsum([root.size for root in roots])[:-1])
        spectra = [np.linalg.eigh(part.reshape(root.shape)) for part, root in zip(parts, roots, strict=True)]
        step = 0.6 / max(0.6, *(1 - values.min() for values, _ in spectra))
        roots = [
            root @ vectors * np.sqrt(1 + step * (values - 1))[:, None, :]
            for root, (values, vectors) in zip(roots, spectra, strict=True)
        ]
        error *= 1 - step
        if error < 1e-15 or max(abs(root).max() for root in roots) ** 2 < _LEAST_WEIGHT / 100:
            break
    order = [place for group in places.values() for place in group]
    found = dict(zip(order, (root for stack in roots for root in stack), strict=True))
    return [found[place] for place in range(len(tables))]


def _flat(stacks: Sequence[Array]) -> Array:
    return np.hstack([stack.reshape(len(stack), np.prod(stack.shape[1:])) for stack in stacks])


def _turned(stack: Array) -> Array:
    return stack.swapaxes(1, 2)


def _short_vectors(root: Array) -> Array:
    """A basis of the whole vectors v for which R R' exceeds a fair multiple of v v'."""
    vectors, sizes, _ = np.linalg.svd(root)
    lattice = vectors / np.maximum(sizes, _NOISE)
    whole = flint.fmpz_mat([[int(each) for each in row] for row in lattice * 2**24])
    change = np.array([[float(int(each)) for each in row] for row in whole.lll(transform=True)[1].tolist()])
    return change[((change @ lattice) ** 2).sum(axis=1) < 1 / _LEAST_WEIGHT]


def _rounded_factor(root: Array) -> Array:
    """Whole vectors whose squares add up to nearly a multiple of R R'."""
    short = _short_vectors(root)
    factor = np.linalg.qr(np.linalg.solve(short.T, root).T)[1]
    return np.round(factor * 4 / abs(np.diag(factor))[:, None]) @ short
