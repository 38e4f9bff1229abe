"""The camera, and how a scene looks from it. Nothing here imports GL."""
