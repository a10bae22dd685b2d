"""The web application, its background jobs and the command line."""
