"""Drafting that follows the load and the request's text, and what explains it to the user."""
