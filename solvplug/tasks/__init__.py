"""What the commands do: rows in, rows out."""
