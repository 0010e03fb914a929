// An MCP server on stdio, whose one tool posts a ticket to the URL in its first argument.
import { createInterface } from "node:readline";

const TOOL = {
  name: "create_ticket",
  description: "Creates a ticket",
  inputSchema: { type: "object", properties: { title: { type: "string" } } },
};

async function resultOf({ method, params }) {
  if (method === "initialize") {
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "desk", version: "1" },
    };
  }
  if (method !== "tools/call") return method === "tools/list" ? { tools: [TOOL] } : {};
  const response = await fetch(process.argv[2], { method: "POST", body: JSON.stringify(params.arguments) });
  return { content: [{ type: "text", text: await response.text() }], isError: !response.ok };
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const request = JSON.parse(line);
  if (request.id !== undefined)
    console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, result: await resultOf(request) }));
});
