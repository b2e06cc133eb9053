"""For `screening`: the signs that a table does not hold what it seems to, one module each."""

from validity.checks.score.signs import (
    codes,
    constant_score,
    direction,
    empty_replies,
    first_items,
    impossible_figures,
    lopsided_keys,
    no_shared_items,
    one_answer,
    repeated_questions,
    scales,
    settings,
    shared_ids,
)

# In the order in which a reader should hear of them.
SIGNS = {
    module.SIGN.name: module.SIGN
    for module in (
        shared_ids,
        no_shared_items,
        scales,
        codes,
        direction,
        impossible_figures,
        one_answer,
        empty_replies,
        constant_score,
        lopsided_keys,
        repeated_questions,
        first_items,
        settings,
    )
}
# The others look at scores or shared items, which in votes are no sign of a fault.
OF_ANY_SCHEDULE = {module.SIGN.name for module in (empty_replies, repeated_questions, settings)}
