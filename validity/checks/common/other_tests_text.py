"""The words for a data set that serves as another measure."""

from validity.problems import InputError, Problem


def not_apart(name: str, key: str) -> InputError:
    cause = f"The data set `{name}` holds some of the very results that are being checked."
    return InputError(Problem(cause, "Keep their items apart, with `where`.", key=(key,)))


def one_benchmark(name: str) -> str:
    return (
        f"`{name}` is another part of the same results, so what it shares with the scores may be "
        "their format and scorer."
    )


def incomplete(name: str) -> str:
    return f"Some results of `{name}` are missing or failed, and its scores are taken as they are."
