"""Simulated votes between systems, and the true scores behind them."""

from dataclasses import dataclass, replace
from functools import cache
from string import ascii_uppercase

import numpy as np
import pandas as pd
from scipy import special

_NODES, _WEIGHTS = special.roots_hermitenorm(40)
_WEIGHTS = _WEIGHTS / _WEIGHTS.sum()


@dataclass(frozen=True)
class Arena:
    """A system gives one answer to a prompt, of its own quality, which all its votes share."""

    strengths: tuple[float, ...]
    prompts: int = 500
    votes: int = 3  # on each prompt
    answer_sd: float = 1.0
    clusters: tuple[float, ...] = ()  # their relative sizes
    cluster_sd: float = 0.4
    uneven: bool = False  # neighbours meet most, the last seldom, and a few prompts get many votes
    ties: float = 0.3  # of the votes between equal answers

    def but(self, **changes):
        return replace(self, **changes)

    @property
    def systems(self):
        return list(ascii_uppercase[: len(self.strengths)])

    @property
    def schedule(self):
        """The chance of each ordered pair."""
        places = np.arange(len(self.strengths))
        often = np.where(places[:, None] == places, 0.0, 1.0)
        if self.uneven:
            often *= 0.2 ** np.abs(places[:, None] - places)
            often[-1] *= 0.3
            often[:, -1] *= 0.3
        return often / often.sum()

    def draw(self, rng, gains=(0.0,), lean=0.0):
        """A frame of votes for each of `gains`, which are added to the strengths. All share their
        answers and schedule. `lean` is added to the log odds of the first side."""
        size, count = len(self.strengths), self.prompts
        each = np.ceil(self.votes * rng.lognormal(-0.5, 1, count)) if self.uneven else self.votes
        prompt = np.repeat(np.arange(count), np.asarray(each, dtype=int))
        first, second = divmod(rng.choice(size**2, len(prompt), p=self.schedule.ravel()), size)
        quality = self.strengths + rng.normal(0, self.answer_sd, (count, size))
        names = np.array(self.systems, dtype=object)
        votes = pd.DataFrame({"item": prompt, "system_a": names[first], "system_b": names[second]})
        if self.clusters:
            ends = np.cumsum(self.clusters) / sum(self.clusters) * count
            topic = np.searchsorted(ends, np.arange(count) + 0.5)
            quality += rng.normal(0, self.cluster_sd, (len(ends), size))[topic]
            votes["topic"] = topic[prompt]
        frames = []
        for gain in gains:
            own = quality + gain
            chance = special.expit(own[prompt, first] - own[prompt, second] + lean)
            half, drawn = self.ties * np.minimum(chance, 1 - chance), rng.random(len(prompt))
            winner = np.select(
                [drawn < chance - half, drawn < chance + half], ["left", "tie"], "right"
            )
            frames.append(votes.assign(winner=winner))
        return frames

    def data(self, results):
        return {"results": results} | ({"cluster": "topic"} if self.clusters else {})

    def beats(self, lean=0.0):
        """The share of votes that each system wins against each, over all answers."""
        sd = np.sqrt(2 * (self.answer_sd**2 + self.cluster_sd**2 * bool(self.clusters)))
        apart = np.subtract.outer(self.strengths, self.strengths)
        return special.expit(apart[..., None] + lean + sd * _NODES) @ _WEIGHTS

    @property
    def truth(self):
        return _scores(self)


@cache
def _scores(arena):
    """With endless votes on this schedule."""
    return chances_from(arena.schedule * arena.beats())


def chances_from(wins):
    """By Zermelo's iteration, from winners × losers."""
    power = np.ones(len(wins))
    for _ in range(100_000):
        new = wins.sum(axis=1) / ((wins + wins.T) / np.add.outer(power, power)).sum(axis=1)
        if np.allclose(new / new.sum(), power, rtol=1e-12, atol=0):
            break
        power = new / new.sum()
    return ((power[:, None] / np.add.outer(power, power)).sum(axis=1) - 0.5) / (len(wins) - 1)


def won_by(votes, system):
    on_a = votes["system_a"].eq(system) & votes["winner"].eq("left")
    return on_a | (votes["system_b"].eq(system) & votes["winner"].eq("right"))


def lost_by(votes, system):
    took_part = (votes["system_a"] == system) | (votes["system_b"] == system)
    return took_part & ~won_by(votes, system) & (votes["winner"] != "tie")
