"""Readers and writers: rows of text, no chemistry."""
