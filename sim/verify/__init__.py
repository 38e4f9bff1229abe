"""Checks a run against a much finer one."""
