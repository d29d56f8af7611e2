"""Which columns hold a survival outcome. They shape no graph, so they are no settings."""

from mapperlab.core.base.options import Options, Several, option


class OutcomeOptions(Options):
    """What is left out (`None`) is recognised from the columns' names and values."""

    time: str | None = option(None, "The column of follow-up times.")
    event: str | None = option(None, "The column that says whether follow-up ended in the event.")
    event_value: Several[str] | None = option(
        None, "The value that means an event; rows with any other are censored.", min_length=1
    )


RECOGNISED = OutcomeOptions()
