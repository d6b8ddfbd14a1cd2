"""The dashboard and its JSON API. Pages only show; every action is a call to the API."""
