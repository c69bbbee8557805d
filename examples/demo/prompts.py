"""What the demo asks. The head is trained on other topics, in other words."""

import json
from pathlib import Path

UNSEEN = (
    "Why is sleep important for students?",
    "I am moving to a new city. How can I meet people?",
    "Why do bees matter to the environment?",
    "Suggest a way to start learning Spanish.",
    "Is it worth visiting a library these days?",
    "Summarize why oceans are salty.",
)
#: They ask for code to be edited, or for a text to be corrected or quoted. A model wrote them.
EDITING = tuple(
    json.loads(line)["prompt"]
    for line in Path(__file__).with_name("editing_and_quoting.jsonl").read_text().splitlines()
)
