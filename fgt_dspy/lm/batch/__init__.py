"""Send a session's calls a round at a time: to a provider's batch API, or to files that the user runs.

A call with no result joins the `queue`, and its job steps aside. When no job can go on, the queue is written to a
`folder`. The user, or a `hosted` API, turns each file of requests into one of results, and the jobs run again.
"""
