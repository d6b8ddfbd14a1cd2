"""The files people keep in a workspace, and the exports they bring to it."""
