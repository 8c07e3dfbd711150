"""The simulator. Only this package knows Textual."""
