"""Bradley-Terry strengths from votes, with intervals in which the prompt is the sampling unit.

Each figure is close to a weighted mean over prompts, and gets the bounded-mean interval of
`means.py`. Its spread comes from the jackknife over prompts. Its heaviest weight is how far it
would move if one system won, and not lost, all its votes on one prompt: so the interval allows
for a kind of prompt that the sample happened to miss, as the jackknife alone does not.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, combine, compact, per_group, ratio
from validity.stats.effects import Estimates, Limits
from validity.stats.means import Bounds, Means
from validity.stats.pairwise_logit import Contests, Jackknife, maximum_likelihood


@dataclass(frozen=True)
class Votes:
    """A row per vote. `outcome` is the first's: 1, 0, a half for a tie, or NaN for no verdict."""

    systems: int
    first: Codes
    second: Codes
    outcome: Floats
    prompt: Codes
    clusters: Codes | None = None  # of each prompt

    def __len__(self) -> int:
        return len(self.outcome)

    def select(self, kept: Mask) -> "Votes":
        if kept.all():
            return self
        columns = ("first", "second", "outcome", "prompt")
        return replace(self, **{name: getattr(self, name)[kept] for name in columns})

    def among(self, members: Mask) -> "Votes":
        """The votes between these systems, which are numbered anew."""
        if members.all():
            return self
        own, place = self.select(members[self.first] & members[self.second]), members.cumsum() - 1
        size = int(members.sum())
        return replace(own, systems=size, first=place[own.first], second=place[own.second])

    def tallied(self, *, by_prompt: bool = False) -> tuple[Contests, Codes]:
        """A row for each pair that met, or for each pair on each prompt, with that prompt."""
        low, high = np.minimum(self.first, self.second), np.maximum(self.first, self.second)
        pair = low.astype(np.int32) * self.systems + high
        row, size = combine([self.prompt, pair]) if by_prompt else compact(pair)
        wins = np.bincount(row, np.where(low == self.first, self.outcome, 1 - self.outcome), size)
        votes = np.bincount(row, None, size).astype(float)
        first, second = per_group(row, low, size), per_group(row, high, size)
        return Contests(self.systems, first, second, votes, wins), per_group(row, self.prompt, size)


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
class _Figures:
    """A figure for each system, and what their intervals and those of their differences need."""

    estimate: Floats
    by_prompt: Floats  # covariances
    by_cluster: Floats | None
    swings: Floats  # systems × figures: the move as a system's heaviest prompt is won, not lost


@dataclass(frozen=True)
class Fit:
    """Every vote has a verdict, and a chain of wins or ties leads from each system to each."""

    votes: Votes

    @cached_property
    def log_odds(self) -> Floats:
        """The strengths, which sum to zero."""
        return maximum_likelihood(self.votes.tallied()[0])

    @cached_property
    def scores(self) -> Means:
        return self._each(self._chances)

    @cached_property
    def strengths(self) -> Estimates:
        """By way of the chance of beating a system of strength zero, which has bounds."""
        chance = special.expit(self.log_odds)
        gradient = (chance * (1 - chance))[:, None] * (np.eye(len(chance)) - 1 / len(chance))
        bounded = self._each(self._figures(chance, gradient))

        def limits(alpha: float) -> Limits:
            low, high = special.logit(bounded.limits(alpha))
            return low, high

        return Estimates(self.log_odds, limits, approximate=bounded.approximate)

    def leads(self, ahead: Codes, behind: Codes) -> Means:
        """Differences between scores."""
        found, swings = self._chances, self._chances.swings

        def variance(matrix: Floats) -> Floats:
            return np.asarray(
                matrix[ahead, ahead] + matrix[behind, behind] - 2 * matrix[ahead, behind]
            )

        # What moves both scores alike, such as a third system with few votes, moves no lead.
        mover = np.abs(swings).argmax(axis=0)
        movers = (ahead, behind, mover[ahead], mover[behind])
        apart = np.max([np.abs(swings[at, ahead] - swings[at, behind]) for at in movers], axis=0)
        # Only one of the two need have the unusual prompt: the one with further to fall or rise.
        one, other = found.estimate[ahead], found.estimate[behind]
        part = np.maximum(
            np.maximum(one, 1 - other) / (1 + one - other),
            np.maximum(other, 1 - one) / (1 + other - one),
        )
        return bounded_figures(
            one - other,
            (-1.0, 1.0),
            np.minimum(self.prompts[ahead], self.prompts[behind]),
            variance(found.by_prompt),
            apart * part,
            None if found.by_cluster is None else variance(found.by_cluster),
            None if self._df is None else np.minimum(self._df[ahead], self._df[behind]),
        )

    @cached_property
    def prompts(self) -> Floats:
        """On how many each system has a vote."""
        return np.bincount(self._turns[1], minlength=self.votes.systems).astype(float)

    def _each(self, found: _Figures) -> Means:
        return bounded_figures(
            found.estimate,
            (0.0, 1.0),
            self.prompts,
            np.diag(found.by_prompt),
            np.abs(found.swings).max(axis=0),
            None if found.by_cluster is None else np.diag(found.by_cluster),
            self._df,
        )

    @cached_property
    def _chances(self) -> _Figures:
        return self._figures(chances(self.log_odds), chances_gradient(self.log_odds))

    def _figures(self, estimate: Floats, gradient: Floats) -> _Figures:
        by_prompt, by_cluster = self._covariances
        return _Figures(
            estimate,
            gradient @ by_prompt @ gradient.T,
            None if by_cluster is None else gradient @ by_cluster @ gradient.T,
            self._swings @ gradient.T,
        )

    @cached_property
    def _cells(self) -> tuple[Jackknife, Codes]:
        contests, prompt = self.votes.tallied(by_prompt=True)
        return Jackknife(contests, self.log_odds), prompt

    @cached_property
    def _covariances(self) -> tuple[Floats, Floats | None]:
        (jackknife, prompt), clusters = self._cells, self.votes.clusters
        by_cluster = None if clusters is None else jackknife.covariance(*compact(clusters[prompt]))
        return jackknife.covariance(*compact(prompt)), by_cluster

    @cached_property
    def _turns(self) -> tuple[Codes, Codes]:
        """A turn is one system on one prompt. That of each side of each cell, and its system."""
        jackknife, prompt = self._cells
        system = np.append(jackknife.contests.first, jackknife.contests.second)
        turn, size = combine([system, np.tile(prompt, 2)])
        return turn, per_group(turn, system, size)

    @cached_property
    def _swings(self) -> Floats:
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
    def _df(self) -> Floats | None:
        """Bell and McCaffrey's, from each cluster's share of a system's votes."""
        if self.votes.clusters is None:
            return None
        jackknife, prompt = self._cells
        cells = jackknife.contests
        system, votes = np.append(cells.first, cells.second), np.tile(cells.votes, 2)
        part, size = combine([system, np.tile(self.votes.clusters[prompt], 2)])
        owner = per_group(part, system, size)
        share = np.bincount(part, votes) / np.bincount(system, votes)[owner]
        lever = share**2 / np.where(share < 1 - 1e-9, 1 - share, np.nan)
        inverse = np.bincount(owner, share**2 - lever**2) + np.bincount(owner, lever) ** 2
        return ratio(np.ones(()), inverse)


def bounded_figures(
    estimate: Floats,
    bounds: Bounds,
    count: Floats,
    by_prompt: Floats,
    heaviest: Floats,
    by_cluster: Floats | None,
    df: Floats | None,
) -> Means:
    """Figures as means over prompts, from their jackknife variances and heaviest weights."""
    heaviest = np.clip(heaviest, 1e-12, 1)
    # With equal weights, this turns the jackknife's sum into a mean's plain spread.
    spread = np.maximum(by_prompt, 0) * (1 - ratio(np.ones(()), count)) ** 2
    error = None
    if by_cluster is not None and df is not None:
        error = np.sqrt(np.maximum(by_cluster, 0) * df / (df + 1))
    return Means(
        estimate=estimate,
        count=count,
        spread=spread,
        tilt=np.zeros_like(estimate),
        concentration=np.minimum(heaviest, ratio(np.ones(()), count)),
        heaviest=heaviest,
        least=np.full_like(estimate, bounds[0]),
        most=np.full_like(estimate, bounds[1]),
        cluster_error=error,
        cluster_df=df,
        bounds=bounds,
    )
