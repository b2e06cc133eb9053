"""A record as the files of a folder, and as frames and charts in Python."""
