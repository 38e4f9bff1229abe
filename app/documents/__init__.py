"""The open files and the user's settings: saving, reloading and recovery."""
