"""A support agent as a fairtrial candidate: one model, in a loop with the task's tools."""

import json
import os
import sys
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote, urlsplit

from openai import OpenAI, omit

API = urlsplit(os.environ["FAIRTRIAL_API_URL"])


def tool_api(name: str, arguments: str | None = None) -> str:
    """Return the body whatever the status: the model should see a tool's refusal too."""
    connection = HTTPConnection(API.netloc)
    body = None if arguments is None else arguments.encode()
    connection.request("GET" if body is None else "POST", f"{API.path}/{quote(name)}", body)
    return connection.getresponse().read().decode()


client = OpenAI()  # reads OPENAI_BASE_URL and OPENAI_API_KEY
model = client.models.list().data[0].id
tools: list[Any] = []
for path in json.loads(tool_api("openapi.json"))["paths"].values():
    post = path["post"]
    schema = post["requestBody"]["content"]["application/json"]["schema"]
    function = {"name": post["operationId"], "description": post["description"], "parameters": schema}
    tools.append({"type": "function", "function": function})

messages: list[Any] = []
for line in sys.stdin:
    messages.append(json.loads(line))
    while messages[-1]["role"] in ("user", "tool"):
        reply = client.chat.completions.create(model=model, messages=messages, tools=tools or omit).choices[0].message
        messages.append(reply.to_dict())
        for call in reply.tool_calls or []:
            if call.type == "function":
                result = tool_api(call.function.name, call.function.arguments)
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
        if not reply.tool_calls:
            print(json.dumps({"content": reply.content or ""}), flush=True)
