"""Training and export. Needs the `train` extra; nothing else imports it at load time."""
