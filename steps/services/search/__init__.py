"""Search providers: one file each, behind the protocol in provider.py."""
