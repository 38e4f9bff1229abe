"""The keys of a scene file, and checking a file against them."""
