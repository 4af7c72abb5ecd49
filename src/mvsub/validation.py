"""The one wording for a value that pydantic refuses."""

from collections.abc import Sequence

from pydantic import ValidationError


def explain(error: ValidationError, *, prefix: str = "", skip: int = 0) -> str:
    """The first fault as a sentence, such as "seed should be a valid integer, but is 'a'."

    Args:
        error: What pydantic raised.
        prefix: Goes before the key, as "dataset." does, or stands for it if there is none.
        skip: How many leading parts of pydantic's location are no part of the key.
    """
    fault = error.errors()[0]
    key, rule = prefix + _key(fault["loc"][skip:]), fault["msg"]
    match fault["type"]:
        case "missing" | "missing_argument":
            return f"{key} is missing."
        case "extra_forbidden":
            return f"There is no key '{key}'."
        case "value_error":
            rule = rule.removeprefix("Value error, ").removesuffix(".")
            return f"{key}: {rule}." if key else f"{rule}."
    _, should, wanted = rule.partition(" should ")
    rule = f"{should}{wanted}" if should else f" does not fit ({rule})"
    return f"{key}{rule}, but is {fault['input']!r}.".lstrip()


def _key(location: Sequence[str | int]) -> str:
    """The name of the field. What follows it is a position or a member of a union."""
    return str(location[0]) if location else ""
