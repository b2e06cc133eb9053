"""Each system's fitted chance of beating the others, from votes between pairs.

The fit takes in every system, whichever of them a claim is about: a score is a place in the field.
"""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse, special

from validity.data.cells import among, names_of
from validity.data.columns import SIDE
from validity.data.rows import Rows
from validity.data.scope import Scope
from validity.data.votes import sides_of
from validity.scoring import bradley_terry_text as text
from validity.scoring.scores import Obstacle, Places, Scores
from validity.stats.arena import Arena, Standings
from validity.stats.arrays import (
    Codes,
    Floats,
    Mask,
    combine,
    group_sums,
    occurring,
    per_group,
    ratio,
)
from validity.stats.effects import Effects
from validity.stats.schedules import lacking_from
from validity.stats.votes import Votes


class BradleyTerry(Scores):
    @property
    def name(self) -> str:
        return text.NAME

    @property
    def method(self) -> str:
        return text.METHOD

    @cached_property
    def each(self) -> Effects:
        return self._standings.each(self.places)

    @property
    def estimate(self) -> Floats:
        return self._standings.estimate[self.places]

    def leads(self, ahead: Places, behind: Places) -> Effects:
        return self.leads_over(self, np.asarray(ahead, dtype=int), np.asarray(behind, dtype=int))

    def leads_over(self, rivals: Self, ahead: Codes, behind: Codes) -> Effects:
        return self._standings.leads(self.places[ahead], self.places[behind], rivals._standings)

    def changes(self, before: Self) -> Effects:
        return self._standings.changes(before._standings, self.places)

    def lead_changes(self, before: Self, first: Codes, second: Codes) -> Effects:
        places = self.places
        return self._standings.lead_changes(before._standings, places[first], places[second])

    @cached_property
    def seen(self) -> Mask:
        shape = len(self.scope.systems), len(self.scope.items)
        return occurring(self.rows.scored().cell, shape[0] * shape[1]).reshape(shape)

    @cached_property
    def count(self) -> Floats:
        rows = self.rows.scored()
        return group_sums(rows.system[_starts_of_cells(rows)], None, len(self.scope.systems))

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        found = text.obstacles(self.arena.links, self.field.systems)
        return [
            replace(obstacle, systems=own)
            for obstacle in found
            if (own := [name for name in obstacle.systems if name in self.scope.systems])
        ]

    @property
    def notes(self) -> list[str]:
        names, rows = np.array(self.field.systems, dtype=object), self.rows.scored()
        notes, own = (
            text.on_the_field(names, self.places, self.arena.links.core),
            names[self.places],
        )
        votes = group_sums(rows.system, None, len(own))
        if self.scope.has(SIDE):
            first = group_sums(rows.system, among(rows.labels(SIDE), ["a"]), len(own))
            notes += text.on_sides(own, first, votes)
        starts, most = _starts_of_cells(rows), np.zeros(len(own))
        np.maximum.at(most, rows.system[starts], np.diff(starts, append=len(rows)).astype(float))
        if (uneven := (3 * most > votes) & (self.count > 5)).any():
            notes.append(text.on_one_prompt(own[uneven]))
        return notes + ([text.lacking(len(self.lacking))] if len(self.lacking) else [])

    @property
    def has_unknowns(self) -> bool:
        return len(self.arena.votes) < len(self.votes) or len(self.lacking) > 0

    @cached_property
    def as_means(self) -> Scope | None:
        """Each row has the influence on its system's score of all the votes of its item and run."""
        fit, core, scope = self.arena.fit, self.arena.links.core, self.scope
        if fit is None or not core[self.places].all():
            return None
        rows, place = self._field_rows, core.cumsum() - 1
        turn, turns = combine([rows.item, rows.labels("run").codes])
        votes = replace(self.votes, prompt=turn[self.sides[0]]).decided().among(core)
        odds = fit.log_odds[votes.first] - fit.log_odds[votes.second]
        surprise, shape = votes.outcome - special.expit(odds), (turns, votes.systems)
        pulls = sparse.csr_array((surprise, (votes.prompt, votes.first)), shape=shape)
        pulls = pulls - sparse.csr_array((surprise, (votes.prompt, votes.second)), shape=shape)
        moves, item = fit.scores.terms[0].gradient @ fit.inverse, per_group(turn, rows.item, turns)
        values = np.full(len(scope.dataset.frame), np.nan)
        for at in self.places:
            own = np.flatnonzero((rows.system == at) & ~np.isnan(rows.score))
            influence, took_part = pulls @ moves[place[at]], occurring(turn[own], turns)
            # Votes on its other prompts move a system too, and are spread over those that it has.
            unseen = ratio(influence @ influence, influence[took_part] @ influence[took_part])
            runs = np.bincount(item, took_part)
            weight = np.sqrt(np.fmax(unseen, 1)) * np.count_nonzero(runs) * runs[rows.item[own]]
            values[rows.positions(own)] = (
                self._standings.estimate[at] + weight * influence[turn[own]]
            )
        return scope.on(scope.dataset.revised({scope.metric.name: values}))

    @cached_property
    def field(self) -> Scope:
        """Every system's rows. A system that was named and has none is a part of it too."""
        field = self.scope.with_all_systems()
        absent = set(self.scope.systems) - set(field.systems)
        return field.naming({*field.systems, *absent}) if absent else field

    @cached_property
    def places(self) -> Codes:
        """Of the scope's systems, in the field."""
        return np.flatnonzero(np.isin(self.field.systems, self.scope.systems))

    @cached_property
    def sides(self) -> tuple[Codes, Codes]:
        """For each vote, its two rows among those of the field."""
        return sides_of(self._field_rows)

    @cached_property
    def votes(self) -> Votes:
        """Of the whole field. One that was put at an end of the scale has no verdict here."""
        rows, (first, second) = self._field_rows, self.sides
        score = np.where(rows.filled, np.nan, rows.score)
        return Votes(
            len(self.field.systems),
            rows.system[first],
            rows.system[second],
            (score[first] + 1 - score[second]) / 2,
            rows.item[first],
            self.field.clustering.clusters if self.sampling.clusters is not None else None,
        )

    @cached_property
    def arena(self) -> Arena:
        if self._part is None and self.field is not self.scope:
            return self.field.once(BradleyTerry).arena
        return Arena(self.votes.decided(), len(self.field.items))

    @cached_property
    def lacking(self) -> Votes:
        """The votes that the schedule leads one to expect. A part is held to no schedule."""
        field, votes = self.field, self.votes
        listed = None if self._part else field.listed_items
        unrun = len(set(listed or ()) - set(field.items))
        if self._part:
            votes = votes.select(np.zeros(len(votes), dtype=bool))
        elif unrun and votes.clusters is not None:
            own = votes.clusters.max() + 1 + np.arange(unrun)
            votes = replace(votes, clusters=np.append(votes.clusters, own))
        return lacking_from(votes, len(field.items) + unrun, listed=listed is not None)

    @cached_property
    def _field_rows(self) -> Rows:
        if self._part is None:
            return self.field.rows
        if self.field is self.scope or self._by is None:
            return self.rows
        rows = self.field.all_rows if self._by == "variant" else self.field.rows
        return rows.select(among(rows.labels(self._by), names_of(self.rows.labels(self._by))))

    @cached_property
    def _standings(self) -> Standings:
        if (filling := self.scope.dataset.filling) is None:
            return self.arena.standings
        rows, size = self._field_rows, len(self.field.systems)
        favoured = occurring(rows.system[rows.of(filling.favoured)], size)
        unknown = self.votes.select(np.isnan(self.votes.outcome)).followed_by(self.lacking)
        return self.arena.at_ends(unknown, occurring(self.places, size), favoured)


def _starts_of_cells(rows: Rows) -> Codes:
    """Rows are in the order of their cells."""
    return np.flatnonzero(np.diff(rows.cell, prepend=-1))
