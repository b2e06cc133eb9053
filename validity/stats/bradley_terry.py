"""Bradley-Terry strengths from votes, with intervals in which the prompt is the sampling unit.

Each figure is close to a weighted mean over prompts, and gets the bounded-mean interval of
`means.py`. Its spread comes from the jackknife over prompts. Its heaviest weight is how far it
would move if one system won, and not lost, all its votes on one prompt: so the interval allows
for a kind of prompt that the sample happened to miss, as the jackknife alone does not.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse, special

from validity.stats.arrays import Codes, Floats, combine, per_group, ratio
from validity.stats.effects import Estimates, Limits
from validity.stats.means import Bounds, Means
from validity.stats.pairwise_logit import Jackknife, maximum_likelihood, squares_of
from validity.stats.votes import Votes


def chances(strengths: Floats) -> Floats:
    """Each system's chance of beating one of the others, drawn at random."""
    beats = special.expit(strengths[:, None] - strengths)
    return np.asarray((beats.sum(axis=1) - 0.5) / (len(strengths) - 1))


def chances_gradient(strengths: Floats) -> Floats:
    """Chances × strengths."""
    beats = special.expit(strengths[:, None] - strengths)
    slopes = beats * (1 - beats)
    return np.asarray((np.diag(slopes.sum(axis=1)) - slopes) / (len(strengths) - 1))


@dataclass(frozen=True)
class Fit:
    """Every vote has a verdict, and a chain of wins or ties leads from each system to each."""

    votes: Votes
    prompts: int  # in all, so that two fits number them alike

    @cached_property
    def log_odds(self) -> Floats:
        """The strengths, which sum to zero."""
        return maximum_likelihood(self.votes.tallied()[0])

    @cached_property
    def scores(self) -> "Figures":
        estimate = chances(self.log_odds)
        return Figures(estimate, (Term(self, estimate, chances_gradient(self.log_odds)),))

    @cached_property
    def strengths(self) -> Estimates:
        """By way of the chance of beating a system of strength zero, which has bounds."""
        chance = special.expit(self.log_odds)
        gradient = (chance * (1 - chance))[:, None] * (np.eye(len(chance)) - 1 / len(chance))
        bounded = Figures(chance, (Term(self, chance, gradient),)).each()

        def limits(alpha: float) -> Limits:
            low, high = special.logit(bounded.limits(alpha))
            return low, high

        return Estimates(self.log_odds, limits, approximate=bounded.approximate)

    @property
    def inverse(self) -> Floats:
        return self._cells[0].inverse

    @cached_property
    def by_prompt(self) -> sparse.csr_array:
        """Times `inverse`, how the strengths move as each prompt is left out."""
        jackknife, prompt = self._cells
        return jackknife.pulls(prompt, self.prompts)

    @cached_property
    def by_cluster(self) -> sparse.csr_array:
        (jackknife, prompt), clusters = self._cells, self.votes.clusters
        assert clusters is not None
        return jackknife.pulls(clusters[prompt], int(clusters.max()) + 1)

    @cached_property
    def count(self) -> Floats:
        """The prompts on which each system has a vote."""
        return np.bincount(self._turns[1], minlength=self.votes.systems).astype(float)

    @cached_property
    def swings(self) -> Floats:
        """Systems × strengths: their move as each system's heaviest turn is won, and not lost."""
        jackknife, (turn, owner), size = self._cells[0], self._turns, self.votes.systems
        cells, inverse = jackknife.contests, jackknife.inverse
        system = np.append(cells.first, cells.second).astype(np.intp)
        rival, votes = np.append(cells.second, cells.first), np.tile(cells.votes, 2)
        distance = inverse[system, system] + inverse[rival, rival] - 2 * inverse[system, rival]
        # A blend that leans on the heaviest turns. The very heaviest is often a freak.
        weight = np.bincount(turn, votes * distance) ** 2
        votes = votes * weight[turn] / np.bincount(owner, weight)[system]
        met = np.bincount(system * size + rival, votes, size * size).reshape(size, size)
        return np.asarray((np.diag(met.sum(axis=1)) - met) @ inverse)

    @cached_property
    def df(self) -> Floats:
        """Bell and McCaffrey's, from each cluster's share of a system's votes."""
        assert self.votes.clusters is not None
        jackknife, prompt = self._cells
        cells = jackknife.contests
        system, votes = np.append(cells.first, cells.second), np.tile(cells.votes, 2)
        part, size = combine([system, np.tile(self.votes.clusters[prompt], 2)])
        owner = per_group(part, system, size)
        share = np.bincount(part, votes) / np.bincount(system, votes)[owner]
        lever = share**2 / np.where(share < 1 - 1e-9, 1 - share, np.nan)
        inverse = np.bincount(owner, share**2 - lever**2) + np.bincount(owner, lever) ** 2
        return ratio(np.ones(()), inverse)

    @cached_property
    def _cells(self) -> tuple[Jackknife, Codes]:
        contests, prompt = self.votes.tallied(by_prompt=True)
        return Jackknife(contests, self.log_odds), prompt

    @cached_property
    def _turns(self) -> tuple[Codes, Codes]:
        """A turn is one system on one prompt. That of each side of each cell, and its system."""
        jackknife, prompt = self._cells
        system = np.append(jackknife.contests.first, jackknife.contests.second)
        turn, size = combine([system, np.tile(prompt, 2)])
        return turn, per_group(turn, system, size)


@dataclass(frozen=True)
class Term:
    """A chance for each system, from one fit."""

    fit: Fit
    chance: Floats
    gradient: Floats  # chances × strengths

    @cached_property
    def swings(self) -> Floats:
        """Systems × chances: the move as a system's heaviest prompt is won, and not lost."""
        return self.fit.swings @ self.gradient.T

    def heaviest(self, ahead: Codes, behind: Codes) -> Floats:
        """The weight of the heaviest prompt in each difference."""
        swings = self.swings
        # What moves both scores alike, such as a third system with few votes, moves no lead.
        mover = np.abs(swings).argmax(axis=0)
        movers = (ahead, behind, mover[ahead], mover[behind])
        apart = np.max([np.abs(swings[at, ahead] - swings[at, behind]) for at in movers], axis=0)
        # Only one of the two need have the unusual prompt: the one with further to fall or rise.
        one, other = self.chance[ahead], self.chance[behind]
        part = np.maximum(
            np.maximum(one, 1 - other) / (1 + one - other),
            np.maximum(other, 1 - one) / (1 + other - one),
        )
        return np.asarray(apart * part)


@dataclass(frozen=True)
class Figures:
    """For each system a chance, or its change from one fit to another on the same prompts."""

    estimate: Floats
    terms: tuple[Term, ...]
    slack: Floats | None = None  # the standard error of a shift that the estimate includes

    def __sub__(self, other: "Figures") -> "Figures":
        negated = (replace(term, gradient=-term.gradient) for term in other.terms)
        slacks = [own.slack for own in (self, other) if own.slack is not None]
        slack = np.sum(slacks, axis=0) if slacks else None
        return Figures(self.estimate - other.estimate, (*self.terms, *negated), slack)

    def each(self) -> Means:
        by_prompt, *by_cluster = (
            np.diag(matrix) + (0 if self.slack is None else self.slack**2)
            for matrix in self._covariances
        )
        return _bounded(
            self.estimate,
            (1.0 - len(self.terms), 1.0),
            self._count,
            by_prompt,
            np.max([np.abs(term.swings).max(axis=0) for term in self.terms], axis=0),
            (by_cluster[0], self._df) if by_cluster else None,
        )

    def leads(self, ahead: Codes, behind: Codes, rivals: "Figures | None" = None) -> Means:
        """`rivals` are the same fit's figures, under another shift."""
        rivals = rivals or self
        slack = sum(
            f.slack[at] for f, at in ((self, ahead), (rivals, behind)) if f.slack is not None
        )
        by_prompt, *by_cluster = (
            matrix[ahead, ahead] + matrix[behind, behind] - 2 * matrix[ahead, behind] + slack**2
            for matrix in self._covariances
        )
        return _bounded(
            self.estimate[ahead] - rivals.estimate[behind],
            (-float(len(self.terms)), float(len(self.terms))),
            np.minimum(self._count[ahead], self._count[behind]),
            by_prompt,
            np.max([term.heaviest(ahead, behind) for term in self.terms], axis=0),
            (by_cluster[0], np.minimum(self._df[ahead], self._df[behind])) if by_cluster else None,
        )

    @cached_property
    def _covariances(self) -> list[Floats]:
        """Over prompts and, if there are any, over clusters."""
        fits = [term.fit for term in self.terms]
        moves = np.hstack([term.gradient @ term.fit.inverse for term in self.terms])
        pulls = [[fit.by_prompt for fit in fits]]
        if fits[0].votes.clusters is not None:
            pulls.append([fit.by_cluster for fit in fits])
        return [moves @ squares_of(sparse.hstack(own, format="csr")) @ moves.T for own in pulls]

    @property
    def _count(self) -> Floats:
        return np.asarray(np.min([term.fit.count for term in self.terms], axis=0))

    @property
    def _df(self) -> Floats:
        return np.asarray(np.min([term.fit.df for term in self.terms], axis=0))


def _bounded(
    estimate: Floats,
    bounds: Bounds,
    count: Floats,
    by_prompt: Floats,
    heaviest: Floats,
    clustered: tuple[Floats, Floats] | None,
) -> Means:
    """Figures as means over prompts. `clustered` is the variance over clusters, and its df."""
    heaviest = np.clip(heaviest, 1e-12, 1)
    # With equal weights, this turns the jackknife's sum into a mean's plain spread.
    spread = np.maximum(by_prompt, 0) * (1 - 1 / count) ** 2
    farthest = count * np.sqrt(spread)  # no prompt can lie further from the mean
    error = df = None
    if clustered:
        by_cluster, df = clustered
        error = np.sqrt(np.maximum(by_cluster, 0) * df / (df + 1))
    return Means(
        estimate=estimate,
        count=count,
        spread=spread,
        tilt=np.zeros_like(estimate),
        concentration=np.minimum(heaviest, 1 / count),
        heaviest=heaviest,
        least=np.maximum(estimate - farthest, bounds[0]),
        most=np.minimum(estimate + farthest, bounds[1]),
        cluster_error=error,
        cluster_df=df,
        bounds=bounds,
    )
