"""This package is the site: the helper process that answers a ladder's HTTP requests."""
