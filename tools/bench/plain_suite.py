"""The kind of pytest suite that teams write by hand: one call and a few checks a fixture."""

import http.client
import json
import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

PROMPT = Path("prompt.md").read_text()
CONNECTION = http.client.HTTPConnection(urlsplit(os.environ["MOCK_URL"]).netloc)


def review(diff):
    messages = [
        {"role": "system", "content": PROMPT},
        {"role": "user", "content": "Review this diff:\n\n" + diff},
    ]
    body = json.dumps({"model": "mock", "messages": messages}).encode()
    CONNECTION.request("POST", "/v1/chat/completions", body)
    reply = json.load(CONNECTION.getresponse())
    return json.loads(reply["choices"][0]["message"]["content"])["findings"]


def meets(finding, entry):
    fields = all(
        finding[key] == entry[key] for key in ("category", "file") if key in entry
    )
    return fields and any(
        word in finding["message"].lower() for word in entry["keywords"]
    )


@pytest.mark.parametrize("name", sorted(os.listdir("fixtures")))
def test_fixture(name):
    folder = Path("fixtures", name)
    expected = yaml.load((folder / "expected.yaml").read_text(), yaml.CSafeLoader)
    findings = review((folder / "diff.patch").read_text())
    for entry in expected["must_flag"]:
        assert any(meets(finding, entry) for finding in findings)
    for entry in expected["must_not_flag"]:
        assert not any(meets(finding, entry) for finding in findings)
    assert len(findings) <= expected["max_total_comments"]
