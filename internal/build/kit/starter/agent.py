"""A starter: one model in a tool loop. It knows nothing of the policy yet."""

from __future__ import annotations

import json
import os
import sys
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

Json = dict[str, Any]

KIT = Path(__file__).resolve().parent.parent
MENU = [model["id"] for model in json.loads((KIT / "kit.json").read_text())["models"]]


def post(url: str, body: str) -> str:
    headers = {
        "Content-Type": "application/json",
        "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}",
    }
    with urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers)) as response:
        return str(response.read().decode())


def call_api(name: str, arguments: str) -> str:
    try:
        return post(f"{os.environ['FAIRTRIAL_API_URL']}/{name}", arguments)
    except urllib.error.HTTPError as error:
        return error.read().decode()


def list_tools() -> list[Json]:
    tools = []
    for path in json.loads((KIT / "openapi.json").read_text())["paths"].values():
        operation = path["post"]
        function = {
            "name": operation["operationId"],
            "description": operation["description"],
            "parameters": operation["requestBody"]["content"]["application/json"]["schema"],
        }
        tools.append({"type": "function", "function": function})
    return tools


def answer(messages: list[Json], tools: list[Json]) -> str:
    if not MENU:
        return "I am sorry, I cannot help with that yet."
    request: Json = {"model": MENU[0], "messages": messages}
    if tools:
        request["tools"] = tools
    while True:
        completion = post(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", json.dumps(request))
        reply = json.loads(completion)["choices"][0]["message"]
        messages.append(reply)
        if not reply.get("tool_calls"):
            return reply.get("content") or ""
        for call in reply["tool_calls"]:
            result = call_api(call["function"]["name"], call["function"]["arguments"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})


def main() -> None:
    messages: list[Json] = []
    tools = list_tools()
    for line in sys.stdin:
        messages.append(json.loads(line))
        if messages[-1]["role"] == "user":
            print(json.dumps({"content": answer(messages, tools)}), flush=True)


if __name__ == "__main__":
    main()
