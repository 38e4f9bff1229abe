"""The constraint rows that contacts and joints give the solver."""
