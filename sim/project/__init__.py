"""A scene with its contact rules: opening, checking, editing and saving them."""
