"""What some checks become where the results are votes between pairs of systems."""
