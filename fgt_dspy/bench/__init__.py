"""The paper's experiments on BIG-Bench Hard: the data, the runs and the tables."""
