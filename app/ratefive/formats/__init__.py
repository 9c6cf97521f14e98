"""Readers and writers for outside files: bytes in, typed records out."""
