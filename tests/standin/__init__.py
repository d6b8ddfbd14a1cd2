"""A loopback stand-in for the hosted services. It refuses what the real ones refuse."""
