"""Reviews a diff with one model call, and checks the reply against a schema."""

from pathlib import Path
from typing import Literal

from openai import AsyncOpenAI
from pydantic import BaseModel

MODEL = "gpt-6.1-sol"
PROMPT = (Path(__file__).parent / "prompts" / "review.md").read_text(encoding="utf-8")

client = AsyncOpenAI()


class Finding(BaseModel):
    category: Literal["security", "bug", "performance"]
    file: str
    line_start: int
    line_end: int
    message: str
    severity: Literal["low", "medium", "high", "critical"]


class Review(BaseModel):
    findings: list[Finding]


async def review(diff: str) -> Review:
    """Raises ValidationError if the reply is not a review."""
    completion = await client.chat.completions.parse(
        model=MODEL,
        messages=[
            {"role": "system", "content": PROMPT},
            {"role": "user", "content": f"Review this diff:\n\n{diff}"},
        ],
        response_format=Review,
    )
    message = completion.choices[0].message
    return message.parsed or Review.model_validate_json(message.refusal or "")
