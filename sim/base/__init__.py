"""What every layer needs: errors, limits, names, text files and tolerances."""
