"""Many tests: scheduling, resume and the cluster."""
