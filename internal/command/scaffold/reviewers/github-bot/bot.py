"""An example pull-request bot. It runs unchanged in GitHub Actions.

Its review is a few regular expressions, so that it works offline. Put the call
to your model in review(), or replace the whole file with your own bot.
"""

import json
import os
import re
import urllib.request
from collections.abc import Iterator
from typing import Any

RULES = [
    (
        r"""(?i)f["'].*\b(select|insert|update|delete)\b.*\b(where|values)\b.*\{""",
        "SQL injection: input is formatted into the query. Use a parameterized query.",
    ),
    (
        r"shell\s*=\s*True|os\.system\(",
        "Command injection: input reaches a shell. Pass a list of arguments.",
    ),
    (
        r"""(?i)(password|secret|api_key|token)\w*\s*=\s*["'][^"']{8,}["']""",
        "Hard-coded secret: read it from the environment.",
    ),
]


def review(line: str) -> list[str]:
    """Return the remarks on one added line."""
    return [remark for pattern, remark in RULES if re.search(pattern, line)]


def github(path: str, body: object = None) -> Any:
    """GET a path of the repository's API, or POST a body to it."""
    request = urllib.request.Request(
        f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}{path}",
        data=None if body is None else json.dumps(body).encode(),
        headers={
            "Authorization": f"Bearer {os.environ['GITHUB_TOKEN']}",
            "Content-Type": "application/json",
        },
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def changed_files(number: int) -> Iterator[dict[str, Any]]:
    page = 1
    while files := github(f"/pulls/{number}/files?per_page=100&page={page}"):
        yield from files
        page += 1


def added_lines(patch: str) -> Iterator[tuple[int, str]]:
    """Yield each added line with its number in the new file."""
    number = 0
    for line in patch.split("\n"):
        if header := re.match(r"@@ -\S+ \+(\d+)", line):
            number = int(header[1])
        elif line.startswith(("+", " ")):
            if line.startswith("+"):
                yield number, line[1:]
            number += 1


def main() -> None:
    with open(os.environ["GITHUB_EVENT_PATH"], encoding="utf-8") as event:
        number = json.load(event)["pull_request"]["number"]
    comments = [
        {"path": file["filename"], "line": line, "side": "RIGHT", "body": remark}
        for file in changed_files(number)
        for line, text in added_lines(file.get("patch", ""))
        for remark in review(text)
    ]
    if comments:
        github(f"/pulls/{number}/reviews", {"event": "COMMENT", "comments": comments})


if __name__ == "__main__":
    main()
