"""Pure functions on text. No files, no network."""
