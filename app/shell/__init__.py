"""The window, and drawing without one."""
