"""Reading TOML, finding a key's place in its text, and changing it there."""
