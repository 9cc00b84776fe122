// secrets-guard for Claude Code. secretsctl writes this file and replaces it on an update.
// It sends the text of each row through secrets-redact, which reaches what hooks cannot
// replace: failing commands, MCP errors, mentioned files and notifications. It also sends an
// edit that contains a mask through secrets-guard, before the tool searches the file for it.

const GUARD = "secrets-guard"
const REDACT = "secrets-redact"
const MASK_PREFIX = /<(REDACTED|SECRET):/
const REFUSED = "[secrets-guard] Blocked: this edit contains a mask, and secrets-guard failed. Run `secretsctl doctor`."
const NOT_CLASSIFIED = "This edit contains a secret, so secrets-guard does not let the auto mode classifier read it."
const WITHHELD = "[secrets-guard] Text withheld: secrets-redact failed. Run `secretsctl doctor`."

/**
 * @typedef {{ type: string, text?: string, content?: string | Block[] }} Block
 * @typedef {{ door: string, message: { content: Block[] } }} Row
 * @typedef {{ deny?: string, notice?: string, content?: { text: string }[], input?: Record<string, string> }} Reply
 * @typedef {{ tool: string, tool_use_id: string } & Record<string, any>} Call
 * @typedef {{ exitCode: number, stdout: string }} Finished
 * @typedef {object} Engine
 * @property {{ run(argv: string[], options: { stdin: string }): Promise<Finished> }} process
 * @property {{ set(name: string, value: string): Promise<void> }} env
 * @property {{ id(): Promise<string>, cwd(): Promise<string> }} session
 * @property {{ log(text: string): void }} ui
 */

/**
 * Returns blocks with change applied to each text. Other blocks, such as images, are unchanged.
 * @param {Block[]} blocks
 * @param {(text: string) => string} change
 * @returns {Block[]}
 */
function mapTexts(blocks, change) {
  return blocks.map((block) => {
    if (typeof block.text === "string") return { ...block, text: change(block.text) }
    if (typeof block.content === "string") return { ...block, content: change(block.content) }
    if (Array.isArray(block.content)) return { ...block, content: mapTexts(block.content, change) }
    return block
  })
}

/**
 * @param {Engine} $
 * @param {string} command
 * @param {object} event
 * @returns {Promise<Reply | undefined>} undefined if command is not installed
 */
async function sendEvent($, command, event) {
  const stdin = JSON.stringify({ session_id: await $.session.id(), cwd: await $.session.cwd(), ...event })
  const run = await $.process.run([command, "--host", "claude"], { stdin }).catch((error) => {
    // Project settings call the command by plain name, and a teammate may not have it.
    if (/[\\/]/.test(command) || !/ENOENT|not found/i.test(String(error))) throw error
  })
  if (!run) return undefined
  if (run.exitCode !== 0) throw new Error("failed")
  return JSON.parse(run.stdout || "{}")
}

/**
 * @param {Engine} $
 * @param {Row} row
 * @returns {Promise<Block[]>}
 */
async function mask($, row) {
  const blocks = row.message.content
  /** @type {{ text: string }[]} */
  const content = []
  mapTexts(blocks, (text) => (content.push({ text }), text))
  if (content.length === 0) return blocks

  const reply = await sendEvent($, REDACT, { ...row, hook_event_name: "session.append", message: { content } })
  if (!reply) return blocks
  // With this variable set, the failure hook does not ask for a rotation.
  await $.env.set("SECRETS_GUARD_PLUGIN", "1").catch(() => {})

  const { deny, notice, content: masked } = reply
  if (deny) return mapTexts(blocks, () => deny)
  if (!masked) return blocks
  if (notice && row.door !== "queue") $.ui.log(notice)
  let next = 0
  return mapTexts(blocks, () => masked[next++].text)
}

/** @type {Map<string, boolean>} For each running call that the guard has checked, whether it was restored. */
const checkedCalls = new Map()

/**
 * Runs call with the input that the guard returns for it.
 * @param {Engine} $
 * @param {Call} call
 * @param {(call: Call) => Promise<unknown>} next
 * @returns {Promise<unknown>}
 */
async function restoreEdit($, call, next) {
  const { tool, tool_use_id: id, ...input } = call
  if (!MASK_PREFIX.test(JSON.stringify(input))) return next(call)
  /** @type {Reply | undefined} */
  let reply
  try {
    reply = await sendEvent($, GUARD, { hook_event_name: "tool.call", tool_name: tool, tool_input: input })
    if (reply?.deny) return { deny: reply.deny }
    checkedCalls.set(id, Boolean(reply?.input))
    await $.env.set("SECRETS_GUARD_CHECKED_CALLS", [...checkedCalls.keys()].join(" "))
  } catch {
    checkedCalls.delete(id)
    return { deny: REFUSED }
  }
  return next({ ...call, ...reply?.input }).finally(() => checkedCalls.delete(id))
}

/**
 * Asks the user about a restored call, in place of the classifier, which is a model.
 * @param {Engine} $
 * @param {Call} call
 * @param {(call: Call) => unknown} next
 */
function askUserIfRestored($, call, next) {
  return checkedCalls.get(call.tool_use_id) ? { decision: "ask", reason: NOT_CLASSIFIED } : next(call)
}

/**
 * @param {Engine} $
 * @param {Row} row
 * @param {(row: Row) => unknown} next
 */
async function maskRow($, row, next) {
  if (row.door === "response") return next(row)
  // Claude Code skips a handler that throws, and sends the row as it came.
  const content = await mask($, row).catch(() => mapTexts(row.message.content, () => WITHHELD))
  return next({ ...row, message: { ...row.message, content } })
}

/** @param {(event: string, ...matcherAndHandler: object[]) => void} on */
export function register(on) {
  on("session.append", maskRow)
  on("tool.call", { tool: "Edit" }, restoreEdit)
  on("tool.call", { tool: "Write" }, restoreEdit)
  on("tool.judge", { tool: "Edit" }, askUserIfRestored)
  on("tool.judge", { tool: "Write" }, askUserIfRestored)
}
