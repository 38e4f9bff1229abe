"""The simulation and its handles, as scripts and the window use them."""
