"""The one exception that bad input raises."""


class CocoError(ValueError):
    """Bad input. The message is a sentence for the user, naming the cause."""


def require_at_least(minimum: float, **settings: float | None) -> None:
    """Refuse any of the named settings that is below `minimum`. None stands for the default, and passes."""
    for name, value in settings.items():
        if value is not None and not value >= minimum:
            raise CocoError(f"{name} must be at least {minimum}, not {value}.")
