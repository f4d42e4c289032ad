"""Prints, as JSON, each SDK's models and the days on which they are shut down."""

import inspect
import json
import re
from datetime import datetime
from types import ModuleType

from anthropic.resources.messages.messages import DEPRECATED_MODELS
from anthropic.types import model as anthropic_model
from google.genai._gaos.types.interactions import model as gemini_model
from openai.types.shared import chat_model


def models(module: ModuleType) -> list[str]:
    return re.findall(r'(?m)^ +"([^"]+)",$', inspect.getsource(module))


def openai_shutdown() -> dict[str, str]:
    """OpenAI gives the days only in a docstring."""
    days: dict[str, str] = {}
    for item in inspect.getsource(chat_model).split("\n- ")[1:]:
        if day := re.search(r"shutdown\s+date:\s+([\d-]+)", item):
            days.update(dict.fromkeys(re.findall(r'"([^"\n]+)"', item), day[1]))
    return days


def iso(day: str) -> str:
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)", "", day)
    return datetime.strptime(plain + " +0000", "%B %d, %Y %z").date().isoformat()


print(
    json.dumps(
        {
            "openai": {"models": models(chat_model), "shutdown": openai_shutdown()},
            "anthropic": {
                "models": models(anthropic_model),
                "shutdown": {name: iso(day) for name, day in DEPRECATED_MODELS.items()},
            },
            "gemini": {"models": models(gemini_model)},
        }
    )
)
