"""From a scene file's checked tables to its description."""
