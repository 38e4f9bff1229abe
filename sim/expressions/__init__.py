"""The arithmetic in which values, conditions and quantities are written."""
