// Calls tools of `secretsctl mcp` through the TypeScript SDK, and prints what it got as JSON.
// Usage: node mcp-client.mjs ROOT CALLS, where CALLS is a JSON list of {name, arguments}.
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [root, calls] = process.argv.slice(2);

const client = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
// It starts in the home directory, as a desktop program's servers do.
await client.connect(new StdioClientTransport({ command: "secretsctl", args: ["mcp"], cwd: process.env.HOME }));

/** @type {{name: string, arguments: Record<string, unknown>}[]} */
const requests = JSON.parse(calls);
const { tools } = await client.listTools();
const results = await Promise.all(requests.map((request) => client.callTool(request)));
await client.close();
console.log(JSON.stringify({ tools, results }));
