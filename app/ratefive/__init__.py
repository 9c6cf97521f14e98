"""Rate Five: the web application and the command line."""
