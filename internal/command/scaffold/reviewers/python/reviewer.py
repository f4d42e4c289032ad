"""A stand-in that knows one defect. Replace it with a call to your reviewer."""

from __future__ import annotations

import re


def review(diff: str) -> list[dict[str, object]]:
    """Returns the findings, each of which needs only "message".

    The function may be async and may print. It may also return the model's text,
    a dict, dataclasses or a Pydantic model.
    """
    findings: list[dict[str, object]] = []
    file, line = "", 0
    for text in diff.split("\n"):
        if text.startswith("+++ "):
            file = text[4:].strip()
        elif hunk := re.match(r"@@ -\S+ \+(\d+)", text):
            line = int(hunk[1])
        elif text.startswith(("+", " ")):
            if re.match(r'\+.*f"(SELECT|INSERT|UPDATE|DELETE) .*\{', text):
                findings.append(
                    {
                        "category": "sql-injection",
                        "severity": "high",
                        "file": file,
                        "line_start": line,
                        "message": "SQL injection: a value is formatted into the query.",
                    }
                )
            line += 1
    return findings
