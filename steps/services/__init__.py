"""Outside services, one to a file."""
