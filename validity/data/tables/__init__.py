"""One file or frame → cells → a table with our columns and a row per observation."""
