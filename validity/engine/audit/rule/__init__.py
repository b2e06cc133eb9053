"""A decision by `rule`: screen the candidates, compare them, and point the claims at those kept."""
