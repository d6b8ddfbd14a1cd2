"""What a person asks of articles between builds."""
