"""Draws a lab with OpenGL 3.3: one file for each pass, and their shaders in pcmlab.shaders."""
