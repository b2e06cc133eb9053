"""Logistic regression on contests between two systems, and its jackknife over groups of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse, special

from validity.stats.arrays import Codes, Floats

_MOST_STEPS = 100
# A group that alone fixes a parameter leaves nothing to refit it on, and has no residual either.
_ALMOST_ALL = 1 - 1e-6
# So many of the weightiest groups are left out whole: the most, the fewest, and the work allowed.
_MOST_WHOLE, _FEWEST_WHOLE, _WORK = 100, 20, 2e8


@dataclass(frozen=True)
class Contests:
    """A row per pairing, with its votes and the first's wins. A strength per system comes first
    among the parameters, then a coefficient per covariate."""

    systems: int
    first: Codes
    second: Codes
    votes: Floats
    wins: Floats
    covariates: tuple[Floats, ...] = ()

    @property
    def size(self) -> int:
        return self.systems + len(self.covariates)

    @cached_property
    def terms(self) -> list[tuple[Codes, Floats]]:
        """Each row's entries in the design matrix: where they lie, and their values."""
        one = np.ones(len(self.first))
        first, second = self.first.astype(np.intp), self.second.astype(np.intp)
        places = (np.full(len(one), at) for at in range(self.systems, self.size))
        return [(first, one), (second, -one), *zip(places, self.covariates, strict=True)]

    def log_odds(self, parameters: Floats) -> Floats:
        return np.asarray(sum(parameters[at] * x for at, x in self.terms))

    def totals(self, values: Floats) -> Floats:
        """X'v."""
        return np.asarray(sum(np.bincount(at, values * x, self.size) for at, x in self.terms))

    def squares(self, weights: Floats, rows: Codes | slice = slice(None)) -> Floats:
        """X'WX, over some rows."""
        terms, size, own = [(at[rows], x[rows]) for at, x in self.terms], self.size, weights[rows]
        cells = (
            np.bincount(i * size + j, own * x * y, size * size)
            for (i, x), (j, y) in product(terms, repeat=2)
        )
        return np.asarray(sum(cells)).reshape(size, size)

    def information(self, weights: Floats) -> Floats:
        """With the sum of the strengths held at zero, which makes it invertible."""
        matrix = self.squares(weights)
        matrix[: self.systems, : self.systems] += 1 / self.systems
        return matrix


def maximum_likelihood(contests: Contests, start: Floats | None = None) -> Floats:
    """By Newton's method. NaN where the parameters cannot be told apart, or are not finite."""

    def likelihood(parameters: Floats) -> float:
        odds = contests.log_odds(parameters)
        return float(contests.wins @ odds - contests.votes @ np.logaddexp(0, odds))

    found = np.zeros(contests.size) if start is None else start
    reached = likelihood(found)
    for _ in range(_MOST_STEPS):
        chance = special.expit(contests.log_odds(found))
        information = contests.information(contests.votes * chance * (1 - chance))
        if contests.covariates and np.linalg.cond(information) > 1e11:
            break
        step = np.linalg.solve(
            information, contests.totals(contests.wins - contests.votes * chance)
        )
        if (longest := np.abs(step).max()) < 1e-8:
            return np.asarray(found + step)
        step *= min(1, 4 / longest)
        while (tried := likelihood(found + step)) < reached - 1e-9 * (1 - reached):
            step /= 2
        found, reached = found + step, tried
    return np.full(contests.size, np.nan)


@dataclass(frozen=True)
class Jackknife:
    """How the fit moves as each group of rows is left out, by one Newton step and no refit."""

    contests: Contests
    parameters: Floats

    @cached_property
    def chance(self) -> Floats:
        return np.asarray(special.expit(self.contests.log_odds(self.parameters)))

    @cached_property
    def weights(self) -> Floats:
        return self.contests.votes * self.chance * (1 - self.chance)

    @cached_property
    def inverse(self) -> Floats:
        return np.asarray(np.linalg.inv(self.contests.information(self.weights)), dtype=float)

    @cached_property
    def leverage(self) -> Floats:
        pairs = product(self.contests.terms, repeat=2)
        return np.asarray(
            self.weights * sum(self.inverse[i, j] * x * y for (i, x), (j, y) in pairs)
        )

    def pulls(self, group: Codes, groups: int) -> sparse.csr_array:
        """Groups × parameters. Times `inverse`, each row is the move when that group is left out.

        The weightiest are left out whole. In the others each row is left out by itself, which is
        the same where a group has one row, and nearly so where it weighs little.
        """
        contests = self.contests
        residual = contests.wins - contests.votes * self.chance
        weight = np.bincount(group, self.leverage, groups) * (np.bincount(group, None, groups) > 1)
        most = int(np.clip(_WORK / contests.size**3, _FEWEST_WHOLE, _MOST_WHOLE))
        cut = np.partition(weight, -most - 1)[-most - 1] if groups > most else 0
        whole = weight > cut * (1 + 1e-9)
        alone = np.where(whole[group], 0, residual / (1 - _ALMOST_ALL * self.leverage))
        entries = [(alone * x, group, at) for at, x in contests.terms]
        information, every = contests.information(self.weights), np.arange(contests.size)
        rows = np.flatnonzero(whole[group])
        rows = rows[np.argsort(group[rows], kind="stable")]
        for own in np.split(rows, np.flatnonzero(np.diff(group[rows])) + 1) if len(rows) else []:
            rest = information - _ALMOST_ALL * contests.squares(self.weights, own)
            pull = sum(
                np.bincount(at[own], residual[own] * x[own], contests.size)
                for at, x in contests.terms
            )
            move = np.linalg.solve(rest, pull)
            entries.append((information @ move, np.full(contests.size, group[own[0]]), every))
        values, *places = map(np.concatenate, zip(*entries, strict=True))
        return sparse.csr_array((values, tuple(places)), shape=(groups, contests.size))


def squares_of(pulls: sparse.csr_array) -> Floats:
    """P'P."""
    if 10 * pulls.nnz > pulls.shape[0] * pulls.shape[1]:  # dense products are then quicker
        dense = pulls.toarray()
        return np.asarray(dense.T @ dense)
    return np.asarray((pulls.T @ pulls).toarray())
