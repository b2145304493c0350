// A model that follows a script, in the wire formats of Anthropic, OpenAI and Google.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

let ids = 0;
const usage = { input_tokens: 1, output_tokens: 1 };

/** Each turns a tool call, or with none the closing words, into server-sent events. */
const FORMATS = {
  "/v1/messages": (call) => [
    {
      type: "message_start",
      message: { id: `msg_${ids++}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call
        ? { type: "tool_use", id: `toolu_${ids++}`, name: call.tool, input: {} }
        : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
        : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ],
  "/v1/responses": (call) => [
    { type: "response.created", response: { id: "response" } },
    {
      type: "response.output_item.done",
      item: call
        ? {
            call_id: `call_${ids++}`,
            name: call.tool,
            namespace: call.namespace,
            ...(typeof call.args === "string"
              ? { type: "custom_tool_call", input: call.args }
              : { type: "function_call", arguments: JSON.stringify(call.args) }),
          }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
    },
    { type: "response.completed", response: { id: "response", usage: { ...usage, total_tokens: 2 } } },
  ],
  ":streamGenerateContent": (call) => {
    const part = call ? { functionCall: { name: call.tool, args: call.args } } : { text: "Done." };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

export async function startModel() {
  const model = { url: "", steps: [], requests: [] };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, model.url);
    const format = Object.entries(FORMATS).find(([ending]) => pathname.endsWith(ending))?.[1];
    if (!format || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    // A request that offers no tools is the harness's own, as for a title.
    const isAgents = body.tools?.length > 0;
    if (isAgents) model.requests.push(JSON.stringify(body));
    const step = isAgents ? model.steps.shift() : undefined;
    const events = format(typeof step === "function" ? await step() : step);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events)
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
