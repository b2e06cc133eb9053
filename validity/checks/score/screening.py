"""Does the table hold what it seems to?"""

from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, PrivateAttr, ValidationInfo, model_validator

from validity.argument.model import Reason
from validity.checks.common import settings
from validity.checks.core.check import Check, as_it_is
from validity.checks.core.measurement import Bar, Measurement, Table, Untested
from validity.checks.core.options import Options, setting_of
from validity.checks.core.unknowns import NO_OUTCOMES
from validity.checks.score import screening_text as text
from validity.checks.score.screening_text import Facts
from validity.checks.score.signs import OF_ANY_SCHEDULE, SIGNS
from validity.checks.score.signs.sign import Sighting, Survey
from validity.data.cells import column_key
from validity.data.scope import Scope
from validity.problems import suggest
from validity.record import MISREADING, Verdict
from validity.stats.effects import Interval

_ROWS = 100  # of each sign, in the table


def _sign(name: str) -> str:
    if name.lower() not in SIGNS:
        raise ValueError(f"There is no sign `{name}`. {suggest(name, SIGNS)}")
    return name.lower()


class ScreeningOptions(Options):
    explained: dict[Annotated[str, AfterValidator(_sign)], Reason] = {}
    """Signs that are no fault here, each with the reason. It is printed as a reservation."""
    _compared: frozenset[str] = PrivateAttr(frozenset())
    _baselines: frozenset[str] = PrivateAttr(frozenset())

    @model_validator(mode="after")
    def _heed_the_argument(self, info: ValidationInfo) -> Self:
        """What another check of the argument answers for needs no second explanation."""

        def named(check: str, key: str, usual: tuple[str, ...] = ()) -> list[str]:
            entries = (entry for entry in setting_of(info).cited if entry.check == check)
            given = [entry.options.get(key) or list(usual) for entry in entries]
            return [
                str(n) for names in given for n in (names if isinstance(names, list) else [names])
            ]

        self._compared = frozenset(map(column_key, named("protocol", "fixed", settings.USUAL)))
        self._baselines = frozenset(named("baseline", "system"))
        return self


def measure(scope: Scope, options: ScreeningOptions) -> Measurement[Facts]:
    if (np.isnan(scope.rows.score) | scope.rows.failed).all():
        raise Untested(text.NOTHING_SCORED, text.RUN_AGAIN)
    survey = Survey(scope, options._compared, options._baselines)
    headline = scope.metric.name == scope.dataset.headline
    signs = [sign for sign in SIGNS.values() if headline or sign.of_any_metric]
    signs = [sign for sign in signs if scope.crossed or sign.name in OF_ANY_SCHEDULE]
    signs = [sign for sign in signs if scope.has_row_scores or not sign.of_row_scores]
    found = {sign.name: sighting for sign in signs if (sighting := sign.look(survey))}
    found = dict(sorted(found.items(), key=lambda named: not named[1].certain))
    standing = {name: one for name, one in found.items() if name not in options.explained}
    explained = {name: one for name, one in found.items() if name in options.explained}
    return Measurement(
        Interval(sum(sighting.certain for sighting in standing.values())),
        Facts(standing, explained, len(signs)),
        _tables(scope, found, options) if found else {},
        at_best=Verdict.INCONCLUSIVE if standing else Verdict.SUPPORTED,
        reservations=[text.set_aside(n, one, options.explained[n]) for n, one in explained.items()],
        read=[column for sign in signs for column in sign.reads(survey)],
    )


def _tables(
    scope: Scope, found: dict[str, Sighting], options: ScreeningOptions
) -> dict[str, Table]:
    signs = {
        "sign": list(found),
        "found": [one.brief for one in found.values()],
        "certain": [one.certain for one in found.values()],
        "rows": [int(one.rows.sum()) for one in found.values()],
        "explained": [options.explained.get(name) for name in found],
    }
    shown = {name: scope.rows.in_file_order(one.rows, _ROWS) for name, one in found.items()}
    places = np.concatenate(list(shown.values()))
    keys = ["system", *filter(scope.has, ["item", "run"])]
    rows = {
        "sign": [name for name, some in shown.items() for _ in some],
        **{key: scope.rows.labels(key)[places] for key in keys},
        "score": scope.rows.score[places],
    }
    if numbered := scope.rows.places(places):
        rows |= dict(zip(("file", "row"), zip(*numbered, strict=True), strict=True))
    return {
        "signs": Table(text.SIGNS_FOUND, signs),
        "rows": Table(text.ROWS_SHOWN.format(_ROWS), rows, {"score": "score"}, most=len(places)),
    }


CHECK = Check(
    name="screening",
    stage="score",
    answers=[MISREADING],
    options=ScreeningOptions,
    measure=measure,
    unit="number",
    bar=Bar.fixed("at_most", 0),
    terms={f"Sign `{name}`": sign.means for name, sign in SIGNS.items()},
    exposure=NO_OUTCOMES,
    draft=as_it_is,
    **text.WORDS,
)
