"""From a scene's description to the tables that the stepper reads."""
