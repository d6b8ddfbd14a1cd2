"""Records, staleness, edits and spending. Knows nothing of SEO."""
