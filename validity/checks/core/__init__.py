"""What every check is made of, and how its measurement becomes a verdict."""
