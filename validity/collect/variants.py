"""Each item in each of its forms, as the prompt that every system gets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from string import ascii_uppercase as LETTERS

from validity.collect import perturb
from validity.collect.items import Cells, Item, joined, make_item
from validity.collect.plan import FOR_JUDGES, Plan, Variant
from validity.data.cells import column_key
from validity.data.columns import ORIGINAL
from validity.problems import InputError, KeyPath, Problem, Problems, counted, suggest

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_WITH_CHOICES = "{question}\n\n{choices}\n\nAnswer with the %s of the right option."


@dataclass(frozen=True)
class Form:
    item: Item
    variant: str
    prompt: str


def make_forms(plan: Plan, items: Sequence[Item], notes: list[str]) -> list[Form]:
    """The originals, then each variant of the items that it changes.

    An unchanged copy would pass for proof that the change does no harm.
    """
    problems = Problems()
    _check_template(plan.prompt, items, ("prompt",), problems)
    for place, variant in enumerate(plan.variants):
        _check_template(variant.prompt, items, ("variants", place, "prompt"), problems)
        _check_columns(variant, items[0].attributes, ("variants", place, "columns"), problems)
    problems.raise_any()
    originals = [Form(item, ORIGINAL, _prompt(item, plan.prompt)) for item in items]
    forms = list(originals)
    for place, variant in enumerate(plan.variants):
        if variant.kind in FOR_JUDGES:
            continue
        with problems.gather("variants", place):
            made = [_form(plan, variant, item) for item in items]
            changed = [
                new for new, old in zip(made, originals, strict=True) if new.prompt != old.prompt
            ]
            if not changed:
                mend = (
                    "It needs items with `choices`." if "options" in variant.kind else "Remove it."
                )
                raise InputError(Problem(f"The variant `{variant.label}` changes no item.", mend))
            if same := len(items) - len(changed):
                notes.append(
                    f"`{variant.label}` leaves out {counted(same, 'item')} that it cannot change."
                )
            forms += changed
    problems.raise_any()
    return forms


def _form(plan: Plan, variant: Variant, item: Item) -> Form:
    # Seeded by name, so that adding an item or a variant changes none of the others.
    random = Random(f"{plan.seed}/{variant.label}/{item.id}")
    changed = _changed(plan, variant, item, random)
    return Form(changed, variant.label, _prompt(changed, variant.prompt or plan.prompt))


def _changed(plan: Plan, variant: Variant, item: Item, random: Random) -> Item:
    match variant.kind:
        case "typos":
            # Where the answer is quoted in the question, a typo there would make the key wrong.
            spared = set(re.findall(r"\w+", " ".join([item.expected, *item.choices]).casefold()))
            question = perturb.with_typos(item.question, variant.rate, random, spared)
            return replace(item, question=question)
        case "case":
            return replace(item, question=perturb.in_case(item.question, variant.to, random))
        case "spacing":
            return replace(item, question=perturb.with_spaces(item.question, variant.rate, random))
        case "shuffled-options" if item.choices:
            order = perturb.reordered(len(item.choices), random)
            right = None if item.right is None else order.index(item.right)
            return replace(item, choices=tuple(item.choices[at] for at in order), right=right)
        case "options-only" if item.choices:
            return replace(item, question="")
        case "substitution" if variant.words:
            texts = (item.question, item.expected, *item.choices)
            question, expected, *choices = (perturb.substituted(t, variant.words) for t in texts)
            return replace(item, question=question, expected=expected, choices=tuple(choices))
        case "paraphrase" if variant.columns:
            return _paraphrased(plan, variant, item)
    return item


def _paraphrased(plan: Plan, variant: Variant, item: Item) -> Item:
    sources: dict[str, list[str]] = {
        ours: list(map(column_key, theirs)) for ours, theirs in (variant.columns or {}).items()
    }
    if not any(joined(item.attributes, names) for names in sources.values()):
        return item
    try:
        return make_item(item, item.attributes, sources, plan)
    except InputError as error:
        (found,) = error.problems
        raise InputError(Problem(f"Item `{item.id}`: {found.cause}", found.mend)) from None


def _prompt(item: Item, template: str | None) -> str:
    if template is None:
        lettered = item.right is not None or not item.expected
        template = (
            _WITH_CHOICES % ("letter" if lettered else "text") if item.choices else "{question}"
        )
    options = "\n".join(f"{LETTERS[at]}. {choice}" for at, choice in enumerate(item.choices))
    values = item.attributes | {"question": item.question, "choices": options}
    return _PLACEHOLDER.sub(lambda found: values[column_key(found[1])], template).strip()


def _check_template(
    template: str | None, items: Sequence[Item], key: KeyPath, problems: Problems
) -> None:
    if template is None:
        return
    named = set(map(column_key, _PLACEHOLDER.findall(template)))
    known = ["question", "choices", *items[0].attributes]
    for name in sorted(named - set(known)):
        problems.add(f"A prompt cannot show `{{{name}}}`.", suggest(name, known), key=key)
    needed = ["question", "choices"] if any(item.choices for item in items) else ["question"]
    for name in needed:
        if name not in named:
            problems.add(f"The prompt leaves out the {name}.", f"Add `{{{name}}}`.", key=key)


def _check_columns(variant: Variant, attributes: Cells, key: KeyPath, problems: Problems) -> None:
    for ours, theirs in (variant.columns or {}).items():
        if ours == "item":
            problems.add("A variant keeps the id of its item.", "Remove `item`.", key=key)
        for name in theirs:
            if column_key(name) not in attributes:
                cause = f"The items have no further column `{name}`."
                problems.add(cause, suggest(name, attributes), key=(*key, ours))
