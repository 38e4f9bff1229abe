"""The `.pcm` language: contact types, and the rules that give them to pairs."""
