"""HELM: a folder for each run, with its specification, statistics and requests."""

import math
import re
from collections import defaultdict
from typing import Any

from validity.data.columns import ORIGINAL
from validity.data.logs.helm_schema import main_metrics, why_no_main
from validity.data.logs.log import (
    SHARE,
    Log,
    Metric,
    Reader,
    Row,
    dig,
    digest,
    essential,
    first_of,
    identifier,
    metric_names,
    number,
    short,
    single,
    text,
)
from validity.data.logs.source import Source
from validity.problems import quoted

Key = tuple[str, str, str]
"""Variant, instance and train trial."""

_SHARE = re.compile(
    r"(quasi_)?(prefix_)?exact_match(_indicator)?|final_number_exact_match|f1_score|f1_set_match"
    r"|rouge_[2l]|bleu_4|RR@10|NDCG@10|test_avg|pass|math_equiv(_chain_of_thought)?"
    r"|chain_of_thought_correctness|(ifeval_strict|omni_math|bbq|openai_mrcr)_accuracy"
    r"|wildbench_score_rescaled|(safety|air)_score|ruler_string_match_part"
)
_LOWER_IS_BETTER = {"bits_per_byte", "error_rate", "toxic_frac", "wer"}
_MEASURES = {
    "num_prompt_tokens": "input_tokens",
    "num_output_tokens": "output_tokens",
    "inference_runtime": "latency",
}
_BOOKKEEPING = re.compile(r"num_|training_|finish_reason_|inference_|batch_size$|prompt_truncated$")
_NEEDLESS = ("scenario.json", "instances.json", "display_requests.json", "display_predictions.json")
# Parts of a run's name that do not change the system.
_SAMPLING = {"model", "data_augmentation", "max_eval_instances", "num_train_trials", "groups"}


def read(source: Source) -> list[Log]:
    spec_file = source.beside("run_spec.json")
    per_instance = source.beside("per_instance_stats.json") or source.beside(
        "display_predictions.json"
    )
    if per_instance and per_instance.path in source.sources.read:
        return []
    if spec_file is None and per_instance is None:
        return []  # an index of runs, such as a suite's `run_specs.json`
    if spec_file is None:
        raise source.error(
            "No `run_spec.json` lies beside it to name the model and scenario.",
            "Keep the files of a HELM run together, under their names.",
        )
    spec = spec_file.json()
    source.sources.needless.update(source.path.with_name(name) for name in _NEEDLESS)
    rows: dict[Key, Row] = {}
    if per_instance:
        with per_instance.taken_as(READER.harness):
            rows = _rows(per_instance)
    if not per_instance or not rows:
        raise source.no_items(
            "This HELM run has no statistics per instance.",
            "Put the run's `per_instance_stats.json` beside it.",
        )
    if state := source.beside("scenario_state.json"):
        with state.taken_as(READER.harness):
            _add_requests(rows, state.json()["request_states"])

    scenario, _, arguments = identifier(spec["name"], "name").partition(":")
    scenario = scenario.partition(",")[0]
    names = metric_names(rows.values())
    main = main_metrics(scenario, list(map(text, spec.get("groups") or [])), source)
    usable = [(name, split) for name, split in main if name in names]
    splits = {row.columns["split"] for row in rows.values()}
    likely = [*(split for _, split in usable or main), "test", min(splits)]
    main_split = next(split for split in likely if split in splits)
    recorded = _recorded(source.beside("stats.json"), main_split)
    preferred = list(dict.fromkeys(name for name, _ in usable))
    notes = [f"HELM's leaderboards differ on its main metric: {quoted(preferred)}."]

    by_variant: dict[str, list[Row]] = defaultdict(list)
    for (variant, _, _), row in rows.items():
        split = row.columns["split"]
        row.scores = {
            _named(name, split, main_split): row.scores.get(name, math.nan) for name in names
        }
        by_variant[variant].append(row)

    adapter = spec["adapter_spec"]
    given = dig(spec, "scenario_spec", "args") or {}
    task = ",".join(f"{key}={short(value)}" for key, value in sorted(given.items()))
    pairs = (pair.partition("=") for pair in arguments.split(","))
    options = {key: value for key, _, value in pairs if key not in _SAMPLING and key not in given}
    logs = []
    for variant, held in by_variant.items():
        metrics = {}
        for name in sorted(metric_names(held), key=lambda name: name.partition(":")[2] in splits):
            stat = name.partition(":")[0]
            share = bool(_SHARE.fullmatch(stat))
            direction = False if stat in _LOWER_IS_BETTER else share or None
            metrics[name] = Metric(
                SHARE if share else None, direction, recorded.get((variant, name))
            )
        logs.append(
            Log(
                per_instance,
                system=identifier(adapter.get("model") or adapter.get("model_deployment"), "model"),
                task=f"{scenario}:{task}" if task else scenario,
                rows=held,
                metrics=first_of(preferred, metrics),
                why_ask="" if preferred else why_no_main(scenario, main),
                scored_by_split=True,
                variant=variant,
                settings=_settings(adapter),
                options=essential(options) | {"deployment": adapter.get("model_deployment")},
                stamp=text(min((row.columns.pop("asked", 0) for row in held), default=0)),
                notes=notes if len(preferred) > 1 else [],
            )
        )
    return logs


def _named(metric: str, split: str, main_split: str) -> str:
    return metric if split == main_split else f"{metric}:{split}"


def _settings(adapter: Any) -> dict[str, Any]:
    wording = {
        key: value
        for key, value in adapter.items()
        if value and key.endswith(("instructions", "prefix", "suffix"))
    }
    return {
        "temperature": adapter.get("temperature"),
        "max_tokens": adapter.get("max_tokens"),
        "few_shot": adapter.get("max_train_instances"),
        "method": adapter.get("method"),
        "prompt_template": digest(wording, length=8),
    }


def _variant(perturbation: Any) -> str | None:
    """None for figures that HELM derives from others, such as the worst over perturbations."""
    if not perturbation:
        return ORIGINAL
    if perturbation.get("computed_on", "perturbed") != "perturbed":
        return None
    details = [
        f"{key}={short(value)}"
        for key, value in sorted(perturbation.items())
        if key not in ("name", "robustness", "fairness", "computed_on") and value is not None
    ]
    return ":".join(filter(None, [text(perturbation["name"]), ",".join(details)]))


def _rows(source: Source) -> dict[Key, Row]:
    rows: dict[Key, Row] = {}
    values: dict[tuple[Key, str], list[float]] = defaultdict(list)
    splits: dict[str, Any] = {}
    if source.stem == "display_predictions" and (instances := source.beside("instances.json")):
        splits = {instance["id"]: instance.get("split") for instance in instances.json()}
    for entry in source.json():
        item, trial = (
            identifier(entry["instance_id"], "instance_id"),
            text(entry.get("train_trial_index", 0)),
        )
        stats = entry["stats"]
        if isinstance(stats, dict):  # as the leaderboards publish them
            stats = [
                {"name": {"name": name, "split": splits.get(item)}, "mean": mean}
                for name, mean in stats.items()
            ] or [{"name": {"name": "num_references", "split": splits.get(item)}}]
        for stat in stats:
            about = stat["name"]
            variant = _variant(about.get("perturbation") or entry.get("perturbation"))
            if variant is None:
                continue
            key = (variant, item, trial)
            if key not in rows:
                columns = {
                    "split": text(about.get("split") or "test"),
                    "response": entry.get("predicted_text"),
                }
                rows[key] = Row(item, {}, columns=columns, design={"train_trial": trial})
            if about.get("sub_split"):
                rows[key].columns["sub_split"] = about["sub_split"]
            if (mean := number(stat.get("mean"))) is not None:
                values[key, text(about["name"])].append(mean)
    for (key, name), found in values.items():
        if name in _MEASURES:
            rows[key].columns[_MEASURES[name]] = sum(found) / len(found)
        elif not _BOOKKEEPING.match(name):
            rows[key].scores[name] = sum(found) / len(found)
    return rows


def _add_requests(rows: dict[Key, Row], states: Any) -> None:
    for state in states:
        instance, result = state["instance"], state.get("result")
        if (variant := _variant(instance.get("perturbation"))) is None:
            continue
        item, trial = text(instance["id"]), text(state.get("train_trial_index", 0))
        # An instance with no statistics was still asked, and stays as unscored.
        row = rows.setdefault(
            (variant, item, trial),
            Row(
                item,
                {},
                columns={"split": text(instance.get("split") or "test")},
                design={"train_trial": trial},
            ),
        )
        # Scoring each option separately takes several requests, and gives no answer in words.
        if row.status in (None, "ok"):
            row.status = "ok" if dig(result, "success") else "error"
        row.columns["cached"] = row.columns.get("cached", True) and bool(dig(result, "cached"))
        row.columns["asked"] = number(dig(result, "request_datetime")) or 0
        correct = [
            dig(reference, "output", "text")
            for reference in instance.get("references") or []
            if "correct" in reference["tags"]
        ]
        letters = [
            key for key, option in (state.get("output_mapping") or {}).items() if option in correct
        ]
        row.columns["expected"] = single(letters or correct)
        row.columns["item_hash"] = digest(dig(instance, "input", "text"))
        if state.get("reference_index") is None:
            row.columns["response"] = dig(result, "completions", 0, "text")


def _recorded(source: Source | None, main_split: str) -> dict[tuple[str | None, str], float | None]:
    return {
        (
            _variant(about.get("perturbation")),
            _named(text(about["name"]), text(about.get("split") or main_split), main_split),
        ): number(stat.get("mean"))
        for stat in (source.json() if source else [])
        if not (about := stat["name"]).get("sub_split")
    }


READER = Reader(
    "HELM",
    (
        "adapter_spec scenario_spec",
        "instance_id train_trial_index stats",
        "adapter_spec request_states",
    ),
    read,
)
