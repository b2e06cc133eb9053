"""For each check that has an interval: the usual method, and the cases to compare it on."""
