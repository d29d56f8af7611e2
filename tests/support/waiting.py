import time

# Only a failing test waits this long.
PATIENCE_SECONDS = 120


def until(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
