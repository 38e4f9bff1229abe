"""Pictures, video, figures and tables, written to files."""
