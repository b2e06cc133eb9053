"""`Document` → one format each. A writer chooses layout, and never what is said."""
