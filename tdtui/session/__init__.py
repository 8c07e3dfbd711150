"""The live run behind the screen: playing, switching, rewinding, saving."""
