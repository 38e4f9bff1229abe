"""What the window shows and changes, with no GL or ImGui in it."""
