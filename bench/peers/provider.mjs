// Plays a whole dialogue, streamed. This favours promptfoo: it stores one
// result for each dialogue, where a test for each turn would store four.
async function ask(messages) {
  const response = await fetch(`${process.env.BENCH_URL}/chat/completions`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ model: "bench", stream: true, messages }),
  });
  let reply = "";
  let unfinished = "";
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop();
    for (const line of lines.filter((line) => line.startsWith("data: {"))) {
      reply += JSON.parse(line.slice("data: ".length)).choices[0].delta.content;
    }
  }
  return reply;
}

export default class Dialogue {
  id() {
    return "dialogue";
  }

  async callApi(prompt) {
    const messages = [];
    for (const turn of JSON.parse(prompt)) {
      messages.push({ role: "user", content: turn });
      messages.push({ role: "assistant", content: await ask(messages) });
    }
    return { output: messages.at(-1).content, metadata: { messages } };
  }
}
