"""Tables, connections and queries: the only place with SQL."""
