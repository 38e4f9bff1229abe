"""The readers of mesh files. Each brings a file, as tools write it, into a form that trimesh reads correctly."""
