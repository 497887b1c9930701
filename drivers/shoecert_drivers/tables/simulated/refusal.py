"""Saying no to a request."""


class Refusal(ValueError):
    """The request is not allowed. It is raised before anything changes."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refusal(reason)
