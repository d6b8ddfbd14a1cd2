"""What a remote store holds, and how it is read and written."""
