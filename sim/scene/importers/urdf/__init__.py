"""Reading URDF files, as untidy as they come."""
