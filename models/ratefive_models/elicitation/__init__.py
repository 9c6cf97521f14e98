"""Which films to ask a person about."""
