"""Approval and release. A build never comes here to publish; a person does."""
