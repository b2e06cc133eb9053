"""The scores of a whole field of systems, some of which the votes may not tie to the rest.

Only the core of `Links` has a fit, and intervals. Those allow for any chance at all against each
system outside it, so that dropping an unbeaten rival never raises a system's lower limit.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from validity.stats.arrays import Codes, Floats, Mask, ratio
from validity.stats.bradley_terry import Figures, Fit
from validity.stats.effects import Effects, Limits, added
from validity.stats.means import Bounds, Means
from validity.stats.pairwise_logit import maximum_likelihood
from validity.stats.unknown_votes import at_ends
from validity.stats.votes import Links, Votes


@dataclass(frozen=True)
class Arena:
    votes: Votes  # with verdicts
    prompts: int

    @cached_property
    def links(self) -> Links:
        return Links(self.votes.wins)

    @cached_property
    def fit(self) -> Fit | None:
        core = self.links.core
        return Fit(self.votes.among(core), self.prompts) if core.any() else None

    @cached_property
    def standings(self) -> "Standings":
        return Standings(self.links.core, self._estimate(), self.fit.scores if self.fit else None)

    def at_ends(self, unknown: Votes, wanted: Mask, favoured: Mask) -> "Standings":
        """Each `wanted` score with the unknown votes at their worst, or best if `favoured`."""
        core, estimate = self.links.core, self.standings.estimate.copy()
        # With no fit to redo, a score moves as a share of wins would.
        share = np.nan_to_num(ratio(unknown.count(), unknown.count() + self.votes.count()))
        estimate[~core] += (share * (favoured - estimate))[~core]
        if self.fit is None:
            return Standings(core, estimate, None)
        figures = at_ends(self.fit, unknown.among(core), wanted[core], favoured[core])
        weight = (core.sum() - 1) / (self.links.placed.sum() - 1)
        estimate[core] += weight * (figures.estimate - self.fit.scores.estimate)
        return Standings(core, estimate, figures)

    def _estimate(self) -> Floats:
        """As the likelihood has it in the limit: a set that nothing beat wins for certain."""
        links = self.links
        if self.fit and links.core.all():
            return self.fit.scores.estimate
        beats = 0.5 + (links.above.astype(float) - links.above.T) / 2
        for members in (links.sets == one for one in np.unique(links.sets[links.placed])):
            if members.sum() > 1:
                strengths = maximum_likelihood(self.votes.among(members).tallied()[0])
                beats[np.ix_(members, members)] = special.expit(strengths[:, None] - strengths)
        wins = beats[:, links.placed].sum(axis=1) - 0.5
        return np.where(links.placed, wins / max(links.placed.sum() - 1, 1), np.nan)


@dataclass(frozen=True)
class Standings:
    core: Mask
    estimate: Floats
    figures: Figures | None  # of the core, among themselves

    def each(self, systems: Codes) -> Effects:
        known, share = self.core[systems], self._share
        inner = self.figures.each().take(self._place[systems[known]]) if self.figures else None
        if inner is not None and self.core.all():
            return inner

        def stretch(low: Floats, high: Floats) -> Limits:
            return share * low, share * high + 1 - share

        return _Stretched(self.estimate[systems], known, inner, stretch, (0, 1))

    def leads(self, ahead: Codes, behind: Codes, rivals: "Standings | None" = None) -> Effects:
        """`rivals` are the standings of the same arena, at another end."""
        rivals, known = rivals or self, self.core[ahead] & self.core[behind]
        places = self._place[ahead[known]], self._place[behind[known]]
        inner = self.figures.leads(*places, rivals.figures) if self.figures else None
        if inner is not None and self.core.all():
            return inner
        share, others, size = self._share, int((~self.core).sum()), len(self.core)

        def stretch(low: Floats, high: Floats) -> Limits:
            # The stronger of two does better against any third, but by no more than against each
            # other. So a lead keeps its sign.
            return (
                share * low + others * np.clip(share * low, -1 / (size - 1), 0),
                share * high + others * np.clip(share * high, 0, 1 / (size - 1)),
            )

        lead = self.estimate[ahead] - rivals.estimate[behind]
        return _Stretched(lead, known, inner, stretch, (-1, 1), keeps_sign=True)

    def changes(self, before: "Standings", systems: Codes) -> Effects:
        if paired := self._less(before):
            return paired.each().take(systems)
        return added([(1, self.each(systems)), (-1, before.each(systems))])

    def lead_changes(self, before: "Standings", first: Codes, second: Codes) -> Effects:
        if paired := self._less(before):
            return paired.leads(first, second)
        return added([(1, self.leads(first, second)), (-1, before.leads(first, second))])

    def _less(self, before: "Standings") -> Figures | None:
        whole = self.core.all() and before.core.all()
        return self.figures - before.figures if whole and self.figures and before.figures else None

    @property
    def _place(self) -> Codes:
        return np.asarray(self.core.cumsum() - 1)

    @property
    def _share(self) -> float:
        """Of a system's rivals, those in the core."""
        return float((self.core.sum() - 1) / max(len(self.core) - 1, 1))


@dataclass(frozen=True)
class _Stretched(Effects):
    """Limits within the core, carried over to the whole field. Others' are the bounds."""

    estimate: Floats
    known: Mask
    inner: Means | None
    stretch: Callable[[Floats, Floats], Limits]
    bounds: Bounds
    keeps_sign: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "approximate", self.inner is not None and self.inner.approximate)

    def limits(self, alpha: float, growth: float = 1.0) -> Limits:
        low, high = (np.full(len(self), float(bound)) for bound in self.bounds)
        if self.inner is not None:
            low[self.known], high[self.known] = self.stretch(*self.inner.limits(alpha, growth))
        return np.clip(low, *self.bounds), np.clip(high, *self.bounds)

    def p_values(self, null: float = 0.0) -> Floats:
        if null or not self.keeps_sign or self.inner is None:
            return super().p_values(null)
        found = np.ones(len(self))
        found[self.known] = self.inner.p_values()
        return found
