"""The classic methods, the studies and Spark. Nothing that serves picks imports them."""
