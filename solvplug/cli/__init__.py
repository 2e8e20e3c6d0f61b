"""The command line: arguments in, one API call, exit code out."""
