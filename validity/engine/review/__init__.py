"""Stored audits: read, compared and recomputed."""
