"""The errors that a user's input can cause."""


class CcgnumError(ValueError):
    """Bad input, described in one line that is fit to show to a user."""


class InputError(CcgnumError):
    """Bad input at a known line of a file."""

    def __init__(self, source: str, line: int, problem: object) -> None:
        super().__init__(source, line, str(problem))

    def __str__(self) -> str:
        return "{}:{}: {}".format(*self.args)


class Refusal(CcgnumError):
    """A sentence is well formed, but past a limit or beyond the model. In a run it gets a skipped record."""


def check_size(size: int, what: str, limit: int) -> None:
    if size > limit:
        raise Refusal(f"{size} {what}; the limit is {limit}")


def missing_extra(name: str) -> CcgnumError:
    return CcgnumError(f"this needs an optional extra: pip install 'ccgnum[{name}]'")
