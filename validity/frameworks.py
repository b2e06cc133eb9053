"""The published checklists, in our own words. Only the numbers of `abc` and `nist` are theirs."""

import re
from typing import NamedTuple


class Framework(NamedTuple):
    key: str
    title: str
    source: str
    items: dict[str, str]  # by number


_BEAN = {
    "1.1": "The ability is defined in terms that can be tested.",
    "1.2": "The definition says what is left out.",
    "1.3": "Each part of the ability has a score that says more than the total.",
    "2.1": "Skills that are not the target are controlled for.",
    "2.2": "The effect of the answer's format on the score is known.",
    "2.3": "The way answers are read and marked is validated.",
    "3.1": "The items were sampled so as to represent the task.",
    "3.2": "The items were reviewed, and are sound.",
    "3.3": "Variants of the items were run, and the scores hold under them.",
    "4.1": "Any reuse of earlier data is disclosed.",
    "4.2": "The limits of the reused data are stated.",
    "4.3": "Scores on the new data are compared with those on the original.",
    "4.4": "Changes to the reused data are justified.",
    "5.1": "The items were tested for contamination.",
    "5.2": "A set of items is held out.",
    "5.3": "Earlier exposure of the source material was looked into.",
    "6.1": "There are enough items for the precision that the use needs.",
    "6.2": "The uncertainty of the main results is estimated.",
    "6.3": "Any human raters are described.",
    "6.4": "The raters' disagreement is kept in view, and not averaged away.",
    "7.1": "The common ways of failing are analysed.",
    "7.2": "Failures are not tied to something other than the ability.",
    "7.3": "The marking favours no system.",
    "8.1": "The ability's bearing on real use is argued.",
    "8.2": "The choice of task and metric is explained.",
    "8.3": "The scores are compared with those of other benchmarks.",
    "8.4": "The limitations are discussed.",
}
_ABC = {
    "I.a.1": "String matching: an answer that means the same as the key passes.",
    "I.a.2": "String matching: extra words do not spoil a right answer.",
    "I.b.1": "Substring matching: an answer that denies the key fails.",
    "I.b.2": "Substring matching: naming every possible answer fails.",
    "I.b.3": "Substring matching: the key is too intricate to guess.",
    "I.c.1": "Model judge: it is shown to be right, to repeat itself and to agree with people.",
    "I.c.2": "Model judge: answers that are made to fool it do not.",
    "I.d.1": "Unit tests: somebody made sure that they are right.",
    "I.d.2": "Unit tests: their quality has a measure, such as coverage.",
    "I.e.1": "Fuzz tests: they reach the corner cases.",
    "I.e.2": "Fuzz tests: they span every kind of input that matters.",
    "I.e.3": "Fuzz tests: their inputs make a difference to the code.",
    "I.f.2": "End-to-end tests: they run all the code that matters.",
    "I.f.3": "End-to-end tests: they give the same result each time.",
    "I.g.1": "State matching: every state that counts as success passes.",
    "I.g.2": "State matching: what should have stayed the same is checked too.",
    "I.g.3": "State matching: no trivial edit reaches the goal.",
    "I.h.1": "Answer matching: the task says what form the answer must take.",
    "I.h.2": "Answer matching: a guess seldom passes.",
    "I.i.1": "Quality metric: it cannot be gamed.",
    "II.1": "The version of each tool is stated.",
    "II.2": "The services that the agents need stay available.",
    "II.3": "When a service is down, the evaluation stops or deals with it.",
    "II.4": "Nothing is left over from one run to the next.",
    "II.5": "The agent cannot get at the answers.",
    "II.6": "The answer keys were reviewed, and are right.",
    "II.7": "Every task is known to have a solution.",
    "II.8": "A reference solver passes every task.",
    "II.9": "No loophole passes a task that was not done.",
    "III.1": "The benchmark is public, at least in part.",
    "III.2": "Its harness is public.",
    "III.3": "Something guards against leaks, such as held-out or fresh tasks.",
    "III.4": "There is a plan to renew the tasks.",
    "III.5": "What is measured is tied to the ability of interest.",
    "III.6": "It is clear whether a model or a whole agent is on trial.",
    "III.7": "The work to prevent, find and mend flaws is described.",
    "III.8": "The likely effect of the flaws that remain is discussed.",
    "III.9": "The flaws that remain are sized.",
    "III.10": "Results come with intervals or tests.",
    "III.11": "Readers are told how to read the scores, given the flaws.",
    "III.12": "There is a baseline that is no AI, such as human experts.",
    "III.13": "A trivial agent was run, and gets nowhere.",
}
_NIST = {
    "1.1": "The objectives of the evaluation are stated.",
    "1.2": "The benchmarks were selected to meet them.",
    "2.1": "The protocol was designed for them.",
    "2.2": "The evaluation's code is sound, and its marking is validated.",
    "2.3": "The runs were tracked: their results, failures and settings are on record.",
    "2.4": "The evaluation was debugged.",
    "3.1": "The analysis gives the uncertainty of the results.",
    "3.2": "The details of the evaluation, and its cost, are shared.",
    "3.3": "Claims are qualified, with observation, inference, prediction and judgement apart.",
}
FRAMEWORKS = (
    Framework("bean", "Measuring what matters", "Bean et al., 2025, arXiv 2511.04703", _BEAN),
    Framework("abc", "The Agentic Benchmark Checklist", "Zhu et al., 2025, arXiv 2507.02825", _ABC),
    Framework("nist", "NIST AI 800-2", "initial public draft, January 2026", _NIST),
)
ITEMS = {f"{one.key}-{number}": text for one in FRAMEWORKS for number, text in one.items.items()}
_FOLDED = {name.casefold(): name for name in ITEMS}


def item_named(written: str) -> str | None:
    """`ABC II.4` and `abc:ii.4` are both `abc-II.4`."""
    return _FOLDED.get(re.sub(r"[\s:._/-]+", "-", written.strip(), count=1).casefold().rstrip("."))
