from support.labs import lab, scene, unhurried  # noqa: F401
