"""Building a scene with the mouse: what each gesture means as an edit. `ui/` draws it and passes the gestures on."""
