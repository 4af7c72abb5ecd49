"""The one error that loading data raises."""


class DataError(ValueError):
    """Data is absent, damaged or ambiguous. The message names the cause and the cure."""
