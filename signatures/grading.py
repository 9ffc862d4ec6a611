"""What the agents are told of an answer that has several parts, of which some were wrong."""

PHRASES = {
    "missing": "The answer leaves out $names.",
    "added": "The answer should not have $names.",
    "field_wrong": "The field $name should be $expected, not $given.",
    "field_missing": "The field $name is missing, and should be $expected.",
    "field_added": "The answer should not have the field $name.",
    "no_json": "The reply holds no valid JSON.",
    "more": "$count more fields are wrong.",
}
