"""What the commands and the dashboard show. Nothing here changes an article."""
