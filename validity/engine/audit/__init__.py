"""An argument and its data → an `Audit`."""
