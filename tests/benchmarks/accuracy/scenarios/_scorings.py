"""Scores that are no mean. Each world is a fixed population of items, in topics of one size.

A sample draws topics and then items with replacement, so the truth is the population's own score.
That is worked out here from the definition, or by sacrebleu, and not by the code under test.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from scipy import special

from tests.benchmarks.accuracy import AWKWARD, SMALL, USUAL, Sample, error_rates

SYSTEMS = ("A", "B")
CLASSES = np.array(["other", "order", "refund", "delivery", "account", "complaint"])
_SHARES = (0.45, 0.25, 0.14, 0.08, 0.05, 0.03)
_SAMPLES, _K = 10, 5


@dataclass(frozen=True, eq=False)
class World:
    scoring: object
    columns: Callable  # (ease: systems × items, rng) → each column, as systems × items
    score: Callable  # one system's columns → its true score
    sign: int = 1
    topics: int = 400
    per_topic: int = 50
    observe: Callable = lambda frame, rng: frame
    keys: dict = field(default_factory=dict)


@cache
def population(world):
    """Ease is a standard normal, of which a topic explains 15% and an item 45%. A is the abler."""
    rng, size = np.random.default_rng(0), world.topics * world.per_topic
    topic = 0.1**0.5 * rng.normal(size=world.topics) + 0.05**0.5 * rng.normal(
        size=(2, world.topics)
    )
    ease = topic.repeat(world.per_topic, axis=1) + 0.45**0.5 * rng.normal(size=size)
    ease += 0.4**0.5 * rng.normal(size=(2, size)) + [[0.15], [-0.15]]
    columns = {k: np.broadcast_to(v, (2, size)) for k, v in world.columns(ease, rng).items()}
    return columns, [world.score(**{k: v[at] for k, v in columns.items()}) for at in range(2)]


def drawn(world, design, rng, systems=2):
    columns, count = population(world)[0], design.items
    cluster = design.cluster_of_items() if design.clusters else np.arange(count)
    topic = rng.integers(world.topics, size=cluster.max() + 1)[cluster]
    items = topic * world.per_topic + rng.integers(world.per_topic, size=count)
    frame = pd.DataFrame(
        {"system": np.repeat(SYSTEMS[:systems], count), "item": np.tile(np.arange(count), systems)}
        | ({"topic": np.tile(cluster, systems)} if design.clusters else {})
        | {name: values[:systems, items].ravel() for name, values in columns.items()}
    )
    data = {"results": world.observe(frame, rng), "scoring": world.scoring, **world.keys}
    return data | ({"cluster": "topic"} if design.clusters else {})


def _samples(frame, rng):
    frame = frame.loc[frame.index.repeat(_SAMPLES)].reset_index(drop=True)
    passed = rng.random(len(frame)) < frame.pop("chance")
    return frame.assign(run=np.arange(len(frame)) % _SAMPLES, score=passed * 1)


def _costs(ease, rng):
    """Hard tasks cost more, with a long tail."""
    return {
        "cost": np.exp(0.8 * rng.normal(size=ease.shape) - 0.5 * ease),
        "solved": (ease > 0) * 1,
    }


def _edits(ease, rng):
    words = 1 + rng.geometric(1 / 15, size=ease.shape[1])
    return {"edits": rng.binomial(words, special.ndtr(-2.3 - ease)), "words": words}


def _long_ones_lost(ease, rng):
    """One in ten of the longest utterances is wholly wrong. A small sample often has none."""
    columns = _edits(ease, rng)
    lost = (columns["words"] > 35) & (rng.random(ease.shape) < 0.1)
    return columns | {"edits": np.where(lost, columns["words"], columns["edits"])}


def _classes(ease, rng):
    expected = rng.choice(len(CLASSES), size=ease.shape[1], p=_SHARES)
    guess = rng.choice(len(CLASSES), size=ease.shape, p=_SHARES)
    given = np.where(ease > 0.2 * expected - 1, expected, guess)
    return {"response": CLASSES[given], "expected": CLASSES[expected]}


def _macro_f1(response, expected):
    given, due = response == CLASSES[:, None], expected == CLASSES[:, None]
    return float(np.mean(2 * (given & due).sum(1) / (given.sum(1) + due.sum(1))))


def _mcc(response, expected):
    given, due = (side == CLASSES[:, None] for side in (response, expected))
    given, due = given - given.mean(1, keepdims=True), due - due.mean(1, keepdims=True)
    return float((given * due).sum() / np.sqrt((given**2).sum() * (due**2).sum()))


def _texts(ease, rng):
    """Each word of a reference is kept, swapped or dropped, the more often the harder it is."""
    letters = np.array(list("abcdefghiklmnoprstuw"))
    words = np.array(["".join(rng.choice(letters, rng.integers(2, 6))) for _ in range(500)])
    due = [rng.choice(words, 2 + rng.geometric(1 / 6)) for _ in range(ease.shape[1])]

    def said(reference, own):
        wrong = rng.random(len(reference)) < special.ndtr(-0.9 - 0.7 * own)
        kept = ~wrong | (rng.random(len(reference)) < 0.7) | (np.arange(len(reference)) == 0)
        return " ".join(np.where(wrong, rng.choice(words, len(reference)), reference)[kept])

    responses = [list(map(said, due, own)) for own in ease]
    return {"response": np.array(responses), "expected": np.array(list(map(" ".join, due)))}


def _by_sacrebleu(name):
    def score(response, expected):
        import sacrebleu

        return getattr(sacrebleu, name)(response.tolist(), [expected.tolist()]).score / 100

    return score


def _wer(response, expected):
    pairs = [(said.split(), due.split()) for said, due in zip(response, expected, strict=True)]
    return sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(due) for _, due in pairs)


def _verdicts(ease, rng):
    """The judge passes 35% of A's wrong answers and 10% of B's, and fails 5% of the right ones."""
    human, luck = ease > -0.8, rng.random(ease.shape)
    return {"human": human * 1.0, "score": np.where(human, luck > 0.05, luck < [[0.35], [0.1]]) * 1}


def _ratings(ease, rng):
    judged = ease + 0.7 * rng.normal(size=ease.shape) + [[4.2], [3.8]]
    return {"human": (ease + 3.5).round().clip(1, 5), "score": judged.round().clip(1, 5)}


def _few_labels(frame, rng):
    """The same items of each system: a fifth of them, and at least 20."""
    count = frame["item"].max() + 1
    labelled = rng.permutation(count)[frame["item"]] < max(count // 5, 20)
    return frame.assign(human=frame["human"].where(labelled))


def _people(human, score):
    return float(human.mean())


_TEXT = {"topics": 100, "per_topic": 20}
_CORRECTED = {"method": "corrected", "against": "human"}
WORLDS = {
    "`pass@k`: 5 of 10 samples": World(
        f"pass@{_K}",
        lambda ease, rng: {"chance": special.ndtr(2 * ease - 0.5)},
        lambda chance: float(np.mean(1 - (1 - chance) ** _K)),
        observe=_samples,
    ),
    "`ratio`: a lognormal cost per success": World(
        {"method": "ratio", "of": "cost", "to": "solved"},
        _costs,
        lambda cost, solved: cost.sum() / solved.sum(),
        sign=-1,
    ),
    "`ratio`: edits over words, near 5%": World(
        {"method": "ratio", "of": "edits", "to": "words"},
        _edits,
        lambda edits, words: edits.sum() / words.sum(),
        sign=-1,
    ),
    "`ratio`: edits over words, a few long items wholly wrong": World(
        {"method": "ratio", "of": "edits", "to": "words"},
        _long_ones_lost,
        lambda edits, words: edits.sum() / words.sum(),
        sign=-1,
    ),
    "`macro-f1`: six classes, the rarest 3%": World("macro-f1", _classes, _macro_f1),
    "`mcc`: six classes, the rarest 3%": World("mcc", _classes, _mcc),
    "`bleu`: short segments": World("bleu", _texts, _by_sacrebleu("corpus_bleu"), **_TEXT),
    "`chrf`: short segments": World("chrf", _texts, _by_sacrebleu("corpus_chrf"), **_TEXT),
    "`wer`: short segments": World("wer", _texts, _wer, sign=-1, **_TEXT),
    "`corrected`: a generous judge of passes, a fifth labelled": World(
        _CORRECTED, _verdicts, _people, observe=_few_labels
    ),
    "`corrected`: a generous judge of ratings, a fifth labelled": World(
        _CORRECTED,
        _ratings,
        _people,
        observe=_few_labels,
        keys={"metrics": {"score": {"scale": [1, 5]}}},
    ),
}
_SIZES = {"small": SMALL, "awkward": AWKWARD.but(items=150)}


def _cases(draw):
    for note, world in WORLDS.items():
        # On fewer items some class is too rare for any interval.
        sizes = {"usual": USUAL, "small": SMALL.but(items=150), "awkward": AWKWARD}
        yield from error_rates(note, partial(draw, world), sizes if "f1" in note else _SIZES)


def _level(world, design, rng):
    truth, limit = population(world)[1][0], "at_least" if world.sign > 0 else "at_most"
    return Sample(drawn(world, design, rng, systems=1), {limit: truth}, truth)


def _lead(world, design, rng):
    first, second = population(world)[1]
    return Sample(drawn(world, design, rng), {"better": "A"}, world.sign * (first - second))


LEVELS, LEADS = list(_cases(_level)), list(_cases(_lead))
