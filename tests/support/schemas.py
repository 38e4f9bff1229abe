"""Walks the declaration of a TOML format."""

from pcmlab.sim.scene.schema import keys


def schema_words(key):
    """Every key and every type name."""
    match key:
        case keys.Table():
            return set(key.keys).union(*map(schema_words, key.keys.values()))
        case keys.Typed():
            return set(key.tables).union(*map(schema_words, key.tables.values()))
        case keys.Array() | keys.Named():
            return schema_words(key.item)
    return set()
