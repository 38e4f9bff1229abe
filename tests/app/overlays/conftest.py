from support.labs import unhurried  # noqa: F401
