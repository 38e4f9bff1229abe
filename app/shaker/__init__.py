"""What the window shows of a vibrating plate."""
