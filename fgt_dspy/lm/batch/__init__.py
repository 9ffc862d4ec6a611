"""Send a session's calls a round at a time: to a provider's batch API, or to files that the user runs.

    with session(batch=True):            # or batch_dir="batches"
        book = FGT(task)(examples=rows).guidebook

A call with no result joins the `queue`, and its job steps aside. When no job can go on, the queue is written to a
`folder` in OpenAI's format. The user, or a `hosted` API, turns each file of requests into one of results. The jobs then
run again, and each `queued` call reads its result as the reply to a live call.
"""
