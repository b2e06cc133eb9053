"""Simulated benchmarks with one fault each, by the sign that should name it."""

import numpy as np

from tests.benchmarks.signs import clean


def pick(rng, *options):
    return options[rng.integers(len(options))]


def of_first(results, rng, share=1.0):
    return (results["system"] == "m000").to_numpy() & (rng.random(len(results)) < share)


def codes(rng, *shape):
    low, high, digits = pick(rng, (1, 5, 0), (1, 10, 0), (0, 10, 0), (0, 100, 0), (0, 1, 2))
    results = clean.table(clean.rated(rng, shape, low, high, digits))
    code = pick(rng, -1, -999, 999 if high == 100 else 99)
    results.loc[of_first(results, rng, rng.uniform(0.1, 0.3)), "score"] = code
    return {"results": results}


def scales(rng, *shape):
    usual, odd, digits = pick(
        rng,
        ((0, 1), (0, 100), 2),
        ((0, 100), (0, 1), 2),
        ((1, 10), (1, 5), 0),
        ((0, 10), (0, 100), 0),
    )
    scores = clean.rated(rng, shape, 0, 1, 6)
    ends = np.array([odd, *[usual] * (shape[0] - 1)])
    return {"results": clean.table((ends[:, :1] + np.diff(ends) * scores).round(digits))}


def constant_score(rng, *shape):
    scores = clean.passes(rng, *shape)
    scores[0] = pick(rng, 0, 1)
    return {"results": clean.table(scores)}


def one_answer(rng, *shape):
    results = clean.choices(rng, *shape)["results"]
    results.loc[of_first(results, rng), "response"] = "B"
    return {"results": results.assign(score=(results["response"] == results["expected"]) * 1.0)}


def empty_replies(rng, *shape):
    results = clean.choices(rng, *shape)["results"]
    results.loc[of_first(results, rng, rng.uniform(0.15, 1)), ["response", "score"]] = ["", 0.0]
    return {"results": results}


def lopsided_keys(rng, *shape):
    share = rng.uniform(0.45, 0.7)
    return clean.choices(rng, *shape, keys=[*[(1 - share) / 3] * 3, share])


def repeated_questions(rng, systems, items):
    asked = clean.questions(rng, items)[np.arange(items) // rng.integers(2, 7)]
    return {"results": clean.table(clean.passes(rng, systems, items), question=asked)}


def shared_ids(rng, systems, items):
    asked = np.tile(clean.questions(rng, items), (systems, 1))
    asked[0] = rng.permutation(asked[0])
    column = {pick(rng, "question", "prompt", "input"): asked}
    return {"results": clean.table(clean.passes(rng, systems, items), **column)}


def first_items(rng, systems, items):
    return {"results": clean.table(clean.passes(rng, systems, items), first_of=10 * items)}


def no_shared_items(rng, *shape):
    results = clean.table(clean.passes(rng, *shape))
    results.loc[of_first(results, rng), "item"] += shape[1]
    return {"results": results}


def settings(rng, *shape):
    results = clean.table(clean.passes(rng, *shape))
    column = pick(rng, "shots", "n_shot", "Temperature", "max_new_tokens", "token limit")
    return {"results": results.assign(**{column: 1 + of_first(results, rng)})}


def impossible_figures(rng, systems, items):
    correct = clean.passes(rng, systems, items).sum(axis=1)
    results = clean.table(correct[:, None] / items, n=items, n_correct=correct[:, None])
    results.loc[0, "n_correct"] = pick(rng, items + 3, correct[0] - items // 10)
    return {"results": results.drop(columns="item").round(3)}


def direction(rng, *shape):
    name = pick(rng, "wer", "eval_loss", "Perplexity", "CER", "error_rate")
    results = clean.table(clean.rated(rng, shape, 0, 1, 3)).rename(columns={"score": name})
    return {"results": results, "columns": {"score": name}}


FAULTS = {
    "shared-ids": ("one system's questions are shuffled", shared_ids),
    "no-shared-items": ("one system ran other items", no_shared_items),
    "scales": ("one system out of 100, 1 or 5, the rest out of 1, 100 or 10", scales),
    "codes": ("−1, 99, 999 or −999 in 10% to 30% of one system's ratings", codes),
    "direction": ("an error rate or a loss is the score", direction),
    "impossible-figures": ("a count of passes does not fit its total", impossible_figures),
    "one-answer": ("one system always answers B", one_answer),
    "empty-replies": ("15% to all of one system's replies are empty", empty_replies),
    "constant-score": ("one system passes nothing, or everything", constant_score),
    "lopsided-keys": ("one of four options is the key 45% to 70% of the time", lopsided_keys),
    "repeated-questions": ("each question has two to six ids", repeated_questions),
    "first-items": ("the first tenth of the task was run", first_items),
    "settings": ("one system has another setting", settings),
}
