"""Robots in other programs' formats."""
