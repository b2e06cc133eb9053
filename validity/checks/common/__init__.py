"""Statistics and phrases that several checks share."""
