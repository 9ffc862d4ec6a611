"""The words that describe a DSPy program to the agents: its steps, and what each one did on an example."""

PHRASES = {
    "task": "$instructions\n\nIt receives:\n$inputs\nIt writes:\n$outputs",
    "list": "list of $kind",
    "value": "value",
    "media": "[$kind $digest]",
    "path": "[path]",
    "inputs": "The program received:\n$values",
    "step": "Step $number, `$name`.\nIt received:\n$received\nIt wrote:\n$wrote",
    "own_step": "Step $number, `$name`: the step under review. What it received and wrote is given apart.",
    "other_task": "The job of `$name`: $instructions",
    "call": "Call $number of $total:\n$values",
    "as_before": "(as in its previous call)",
    "steps_left_out": "[$count calls left out]",
    "text_left_out": " [$count characters left out] ",
    "raised": "It failed with $error",
    "unparsed": "(this reply could not be read as the fields $fields, so the step failed)",
    "result": "The program returned:\n$values",
    "program_raised": "The program gave no result: it failed with $error",
    "score": "The score is $score, where $perfect is perfect.",
    "differ": "These fields differ from their labels: $fields.",
    "field": '`$name` is "$wrote", where "$label" is expected',
}
