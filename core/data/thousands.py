"""Whether numbers are written with commas between their thousands."""


def thousands_mark(*ends: float) -> str:
    """For a format: none if the `ends` of the numbers could all be years, such as 2007."""
    return "" if all(1700 <= end <= 2100 for end in ends) else ","
