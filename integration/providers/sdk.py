"""Make calls with the providers' official SDKs, and report what each one read.

Takes a JSON list of jobs on stdin and prints a list of results, for sdk_test.go.
"""

import json
import sys
from collections.abc import Callable
from typing import Any

import anthropic
import ollama
import openai
import openrouter
from google import genai

Json = dict[str, Any]


def given(**values: Any) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def field(value: Any, name: str) -> Any:
    return getattr(value, name, None) or 0


def messages(job: Json) -> Any:
    system = [{"role": "system", "content": job["system"]}] if job["system"] else []
    return [*system, {"role": "user", "content": job["user"]}]


def named_schema(job: Json, key: str = "schema") -> Json:
    return {"name": "review", "strict": True, key: job["schema"]}


def read_chat(reply: Any) -> Json:
    choice = reply.choices[0]
    cost = field(reply.usage, "cost")
    if field(reply.usage, "is_byok"):
        cost += field(reply.usage.cost_details, "upstream_inference_cost")
    return {
        "text": choice.message.content or choice.message.refusal or "",
        "whole": choice.finish_reason == "stop" and not choice.message.refusal,
        "model": reply.model,
        "input": field(reply.usage, "prompt_tokens"),
        "output": field(reply.usage, "completion_tokens"),
        "cached": field(field(reply.usage, "prompt_tokens_details"), "cached_tokens"),
        "cost": cost,
    }


def chat(client: openai.OpenAI, job: Json) -> Json:
    return read_chat(
        client.chat.completions.create(
            model=job["model"],
            messages=messages(job),
            **given(
                temperature=job["temperature"],
                max_completion_tokens=job["max_tokens"],
                reasoning_effort=job["effort"],
                response_format=job["schema"]
                and {"type": "json_schema", "json_schema": named_schema(job)},
            ),
        )
    )


def openai_client(job: Json) -> openai.OpenAI:
    return openai.OpenAI(base_url=job["base_url"], api_key=job["key"], max_retries=0)


def call_azure(job: Json) -> Json:
    endpoint, _, version = job["base_url"].partition("?api-version=")
    return chat(
        openai.AzureOpenAI(
            azure_endpoint=endpoint,
            api_version=version,
            api_key=job["key"],
            max_retries=0,
        ),
        job,
    )


def call_responses(job: Json) -> Json:
    reply = openai_client(job).responses.create(
        model=job["model"],
        input=job["user"],
        store=False,
        **given(
            instructions=job["system"] or None,
            temperature=job["temperature"],
            max_output_tokens=job["max_tokens"],
            reasoning=job["effort"] and {"effort": job["effort"]},
            text=job["schema"]
            and {"format": {"type": "json_schema", **named_schema(job)}},
        ),
    )
    if reply.error:
        return {"error": reply.error.message}
    final = [
        item
        for item in reply.output
        if item.type == "message" and item.phase != "commentary"
    ]
    reply.output = [*final]
    refusal = "".join(
        part.refusal
        for item in final
        for part in item.content
        if part.type == "refusal"
    )
    return {
        "text": reply.output_text or refusal,
        "whole": reply.status == "completed" and not refusal,
        "model": reply.model,
        "input": field(reply.usage, "input_tokens"),
        "cached": field(field(reply.usage, "input_tokens_details"), "cached_tokens"),
        "output": field(reply.usage, "output_tokens"),
    }


def call_anthropic(job: Json) -> Json:
    output = given(
        effort=job["effort"],
        format=job["schema"] and {"type": "json_schema", "schema": job["schema"]},
    )
    reply = anthropic.Anthropic(
        base_url=job["base_url"], api_key=job["key"], max_retries=0
    ).messages.create(
        model=job["model"],
        max_tokens=job["max_tokens"] or 16000,
        messages=[{"role": "user", "content": job["user"]}],
        # The SDK no longer has this parameter, which only older models take.
        extra_body=given(temperature=job["temperature"]),
        **given(system=job["system"] or None, output_config=output or None),
    )
    inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    text = "".join(block.text for block in reply.content or [] if block.type == "text")
    return {
        "text": text or field(reply.stop_details, "explanation") or "",
        "whole": reply.stop_reason == "end_turn",
        "model": reply.model,
        "input": sum(field(reply.usage, name) for name in inputs),
        "cached": field(reply.usage, "cache_read_input_tokens"),
        "output": field(reply.usage, "output_tokens"),
    }


def call_gemini(job: Json) -> Json:
    config = given(
        system_instruction=job["system"] or None,
        temperature=job["temperature"],
        max_output_tokens=job["max_tokens"],
        thinking_config=job["effort"] and {"thinking_level": job["effort"]},
        response_mime_type=job["schema"] and "application/json",
        response_json_schema=job["schema"],
    )
    options = genai.types.HttpOptions(base_url=job["base_url"], api_version="v1beta")
    with genai.Client(api_key=job["key"], http_options=options) as client:
        reply = client.models.generate_content(
            model=job["model"],
            contents=job["user"],
            config=genai.types.GenerateContentConfig(**config),
        )
    prompt = field(reply.usage_metadata, "prompt_token_count")
    return {
        "text": reply.text or "",
        "whole": any(
            c.finish_reason == genai.types.FinishReason.STOP
            for c in reply.candidates or []
        ),
        "model": reply.model_version,
        "input": prompt,
        "cached": field(reply.usage_metadata, "cached_content_token_count"),
        "output": field(reply.usage_metadata, "total_token_count") - prompt,
    }


def call_ollama(job: Json) -> Json:
    reply = ollama.Client(
        job["base_url"], headers={"Authorization": "Bearer " + job["key"]}
    ).chat(
        job["model"],
        messages(job),
        format=job["schema"],
        think=job["effort"],
        options=given(temperature=job["temperature"], num_predict=job["max_tokens"])
        or None,
    )
    return {
        "text": reply.message.content,
        "whole": reply.done_reason == "stop",
        "model": reply.model,
        "input": field(reply, "prompt_eval_count"),
        "output": field(reply, "eval_count"),
    }


def call_openrouter(job: Json) -> Json:
    return read_chat(
        openrouter.OpenRouter(
            api_key=job["key"], server_url=job["base_url"], retry_config=None
        ).chat.send(
            model=job["model"],
            messages=messages(job),
            **given(
                temperature=job["temperature"],
                max_tokens=job["max_tokens"],
                reasoning=job["effort"] and {"effort": job["effort"]},
                response_format=job["schema"]
                and {
                    "type": "json_schema",
                    "json_schema": named_schema(job, "schema_"),
                },
                provider=job["schema"] and {"require_parameters": True},
            ),
        )
    )


CALLS: dict[str, Callable[[Json], Json]] = {
    "openai": lambda job: chat(openai_client(job), job),
    "openai-responses": call_responses,
    "azure": call_azure,
    "anthropic": call_anthropic,
    "gemini": call_gemini,
    "ollama": call_ollama,
    "openrouter": call_openrouter,
}


def policy(client: Any, error: Any) -> Json:
    """Ask an SDK what it would do next, which is quicker than watching it wait."""
    return {
        "error": error.body.get("error", error.body)["message"],
        "retry": client._should_retry(error.response),
        "wait": client._parse_retry_after_header(error.response.headers) or 0,
    }


def run(job: Json) -> Json:
    try:
        return CALLS[job["provider"]](job)
    except openai.APIStatusError as error:
        return policy(openai_client(job), error)
    except anthropic.APIStatusError as error:
        return policy(
            anthropic.Anthropic(base_url=job["base_url"], api_key=job["key"]), error
        )
    except ollama.ResponseError as error:
        return {"error": error.error}
    except openrouter.errors.ResponseValidationError:
        return {"whole": False}
    except (genai.errors.APIError, openrouter.errors.OpenRouterError) as error:
        return {"error": error.message}
    except ValueError:  # Pydantic's: the body is not a reply.
        return {"whole": False}


if __name__ == "__main__":
    json.dump([run(job) for job in json.load(sys.stdin)], sys.stdout)
