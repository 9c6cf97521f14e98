"""What templates can call on."""
