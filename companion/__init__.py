"""The games, their records, the commands and views, and the public Python API."""
