// An MCP server with one tool, which returns a file as a result or as an error.
import { readFileSync } from "node:fs"
import { createInterface } from "node:readline"

const inputSchema = { type: "object", properties: { file: { type: "string" }, fail: { type: "boolean" } } }
const annotations = { readOnlyHint: true } // or Codex would ask for approval

/** @type {Record<string, (params: any) => object>} */
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "demo", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ name: "show", description: "Shows a file.", inputSchema, annotations }] }),
  "tools/call": ({ arguments: { file, fail } }) => ({
    content: [{ type: "text", text: readFileSync(file, "utf8") }],
    isError: fail,
  }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: "unknown" } }
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }))
}
