// secrets-guard for OpenCode 1 and 2. secretsctl writes this file and replaces it on an update.
// It passes each event to the two commands, which decide, and applies their reply.
import { spawn } from "node:child_process"
import { createHash } from "node:crypto"
import { isAbsolute } from "node:path"

const GUARD = "secrets-guard"
const REDACT = "secrets-redact"
const TIMEOUT_MS = 30_000
const WITHHELD = "[secrets-guard] Output withheld: secrets-redact failed. Run `secretsctl doctor`."
const NOT_CHECKED = "[secrets-guard] Not checked: secrets-guard failed. Run `secretsctl doctor`."
const REFUSED = "[secrets-guard] Blocked: this call contains a mask, and secrets-guard failed. Run `secretsctl doctor`."
const MASK_PREFIX = /<(REDACTED|SECRET):/

/**
 * @typedef {Record<string, any>} Data
 * @typedef {{ deny?: string, notice?: string, output?: Data, input?: Data }} Reply
 * @typedef {(input: Data, output: Data) => Promise<void>} Hook
 */

/**
 * @param {string} command
 * @param {Data} event
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<Reply>}
 */
async function ask(command, event, env) {
  const payload = JSON.stringify({ can_restore: true, ...event })
  const child = spawn(command, ["--host", "opencode"], { env, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS })
  let reply = ""
  await new Promise((resolve, reject) => {
    child.on("error", reject)
    child.on("close", (status) => (status === 0 ? resolve(status) : reject(new Error("failed"))))
    child.stdout.setEncoding("utf8").on("data", (text) => (reply += text))
    // A command that rejects its input stops reading it; its exit status reports the failure.
    child.stdin.on("error", () => {}).end(payload)
  })
  return JSON.parse(reply || "{}")
}

/**
 * Copies changed values into target, because OpenCode keeps references to the inner objects.
 * @param {Data} target
 * @param {Data} source
 */
function update(target, source) {
  for (const [key, value] of Object.entries(source)) {
    if (value && typeof value === "object" && typeof target[key] === "object") update(target[key], value)
    else if (typeof value === "string" && target[key] !== value) target[key] = value
  }
}

/**
 * Project settings call the commands by plain name, and a teammate may not have them.
 * @param {any} error
 */
const notInstalled = (error) => error?.code === "ENOENT" && !isAbsolute(REDACT)

/**
 * Returns the reply to a call that the guard failed to check. Unchecked, a mask could replace a value.
 * @param {unknown} error
 * @param {Data} [args]
 * @returns {Reply | undefined}
 */
const refuseIfMasked = (error, args) => (!notInstalled(error) && MASK_PREFIX.test(JSON.stringify(args ?? "")) ? { deny: REFUSED } : undefined)

/**
 * Returns a function that maps the session of a subagent to the session that the user started.
 * @param {(sessionID: string) => Promise<string | undefined>} getParentID
 * @returns {(sessionID?: string) => Promise<string | undefined>}
 */
function createRootLookup(getParentID) {
  /** @type {Map<string, Promise<string | undefined>>} */
  const roots = new Map()
  return async function findRoot(sessionID) {
    if (!sessionID) return undefined
    if (!roots.has(sessionID)) roots.set(sessionID, getParentID(sessionID).then(findRoot, () => undefined))
    return (await roots.get(sessionID)) ?? sessionID
  }
}

/**
 * Changes args for the tool only. OpenCode 1 copies the enumerable members of args into the history,
 * where the messages transform finds what the model wrote.
 * @param {Data} args
 * @param {Data} changes
 */
function setUnstoredArguments(args, changes) {
  args.secretsGuardOriginal = { ...args }
  for (const [key, value] of Object.entries(changes)) Object.defineProperty(args, key, { value, enumerable: false })
}

/**
 * Returns the hooks of OpenCode 1.
 * @param {{ directory: string, client: Data }} context
 * @returns {Promise<Record<string, Hook>>}
 */
async function createVersion1Hooks({ directory, client }) {
  /** @param {string} message */
  const tell = (message) => void client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})

  const findRoot = createRootLookup(async (id) => (await client.session.get({ path: { id } })).data?.parentID)

  /** @type {(command: string, hook: string, input: Data, output: Data) => Promise<Reply>} */
  const apply = async (command, hook, input, output) => {
    const reply = await ask(command, { hook, session_id: await findRoot(input.sessionID), cwd: directory, input, output })
    if (reply.output) update(output, reply.output)
    if (reply.notice) tell(reply.notice)
    return reply
  }

  /** @type {(hook: string) => Hook} */
  const guard = (hook) => async (input, output) => {
    const reply = await apply(GUARD, hook, input, output).catch((error) => refuseIfMasked(error, output.args) ?? tell(NOT_CHECKED))
    if (reply?.deny) throw new Error(reply.deny)
    if (reply?.input) setUnstoredArguments(output.args, reply.input)
  }

  /** @type {(hook: string, input: Data, output: Data, withhold: (reason: string) => void) => Promise<void>} */
  const redact = async (hook, input, output, withhold) => {
    try {
      const reply = await apply(REDACT, hook, input, output)
      if (reply.deny) withhold(reply.deny)
    } catch (error) {
      if (!notInstalled(error)) withhold(WITHHELD)
    }
  }

  return {
    "chat.message": guard("chat.message"),
    "tool.execute.before": guard("tool.execute.before"),
    "tool.execute.after": ({ tool, sessionID, args }, output) =>
      redact("tool.execute.after", { tool, sessionID, args }, output, (reason) => {
        throw new Error(reason)
      }),
    // The system prompt contains AGENTS.md and the other instruction files.
    "experimental.chat.system.transform": ({ sessionID }, { system }) =>
      redact("experimental.chat.system.transform", { sessionID }, system, (reason) => system.fill(reason)),
    // Tools that throw, and commands that the user runs, reach the model only through the history.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      /** @type {Data[]} */
      const parts = messages.flatMap((/** @type {Data} */ message) => message.parts)
      const states = parts.filter((part) => part.type === "tool").map((part) => part.state)
      for (const state of states) state.input = state.input?.secretsGuardOriginal ?? state.input
      const results = states.map(({ output, error, metadata }) => ({ output, error, metadata: { output: metadata?.output } }))
      if (results.length === 0) return
      await redact("experimental.chat.messages.transform", { sessionID: parts[0].sessionID }, results, (reason) =>
        results.fill({ output: reason, error: reason, metadata: { output: reason } }),
      )
      states.forEach((state, i) => update(state, results[i]))
    },
  }
}

/** @param {string} text */
const hashText = (text) => createHash("sha256").update(text).digest("hex")

/**
 * Returns the text and tool-result parts of an OpenCode 2 model request, except the model's
 * own messages and the prompts that the guard has checked, which the user may have allowed.
 * @param {Data} request
 * @returns {Data[]}
 */
function listUncheckedParts({ system, messages }) {
  const parts = [...system]
  for (const { role, content, metadata } of messages) {
    if (role === "assistant") continue
    const checkedHash = metadata?.secretsGuardChecked
    for (const part of content) {
      const isUncheckedText = part.type === "text" && !(checkedHash && checkedHash === hashText(part.text))
      if (isUncheckedText || part.type === "tool-result") parts.push(part)
    }
  }
  return parts
}

/**
 * Registers the hooks of OpenCode 2.
 * @param {Data} context
 */
async function registerVersion2Hooks({ location, session, shell, tool }) {
  const cwd = location.directory

  // The plugin runs in a shared service, but a session's commands get the environment of its
  // terminal. Only the shell hook receives that environment, and it has no session ID.
  let latestEnv = process.env
  /** @type {Map<string, NodeJS.ProcessEnv>} */
  const envBySession = new Map()
  /** @type {Data[]} The shell tool's calls that have not started their command. */
  let pendingCalls = []
  await shell.hook("create.before", (/** @type {Data} */ event) => {
    latestEnv = { ...process.env, ...event.env }
    const index = pendingCalls.findLastIndex(({ input }) => input?.command === event.command)
    if (index >= 0) envBySession.set(pendingCalls.splice(index, 1)[0].sessionID, latestEnv)
  })

  const findRoot = createRootLookup(async (sessionID) => (await session.get({ sessionID })).parentID)

  /** @type {(command: string, hook: string, event: Data, output: Data) => Promise<Reply>} */
  const sendEvent = async (command, hook, { sessionID, tool, input: args }, output) => {
    const input = hook === "tool.result" ? { tool, args } : { tool } // the arguments name the files that a result comes from
    return ask(command, { hook, session_id: await findRoot(sessionID), cwd, input, output }, envBySession.get(sessionID) ?? latestEnv)
  }

  const warnedSessions = new Set()
  /** @type {(hook: string, event: Data, output: Data) => Promise<Reply | void>} */
  const guard = (hook, event, output) =>
    sendEvent(GUARD, hook, event, output).catch((error) => {
      const { sessionID } = event
      const refusal = refuseIfMasked(error, output.args)
      if (refusal || warnedSessions.has(sessionID)) return refusal
      warnedSessions.add(sessionID)
      session.synthetic({ sessionID, text: NOT_CHECKED, description: NOT_CHECKED, resume: false }).catch(() => {})
    })

  /** @type {(hook: string, event: Data, output: Data) => Promise<Reply>} */
  const redact = (hook, event, output) =>
    sendEvent(REDACT, hook, event, output).catch((error) => (notInstalled(error) ? {} : { deny: WITHHELD }))

  // Both tool hooks also run for each call that an `execute` script makes.
  await tool.hook("execute.before", async (/** @type {Data} */ event) => {
    const reply = await guard("tool.execute.before", event, { args: event.input })
    if (reply?.deny) throw new Error(reply.deny)
    if (reply?.input) event.input = { ...event.input, ...reply.input } // the history keeps the original object
    if (event.tool === "shell") pendingCalls.push(event)
  })

  await tool.hook("execute.after", async (/** @type {Data} */ event) => {
    pendingCalls = pendingCalls.filter(({ id, sessionID }) => id !== event.id || sessionID !== event.sessionID)
    if (event.status === "error") {
      const { deny, output } = await redact("tool.result", event, { content: event.error.message })
      if (deny || output) event.error.message = deny ?? output?.content
      return
    }
    const { deny, output } = await redact("tool.result", event, event.result)
    if (deny) event.result = { output: deny, content: [{ type: "text", text: deny }] }
    else if (output) event.result = output
  })

  await session.hook("prompt", async (/** @type {Data} */ event) => {
    const reply = await guard("session.prompt", event, event.prompt)
    if (!reply) return
    if (reply.deny) event.prompt = { text: reply.deny }
    else if (reply.output) event.prompt.text = reply.output.text
    event.metadata = { ...event.metadata, secretsGuardChecked: hashText(event.prompt.text) }
  })

  // Attachments, instruction files, background output and the user's own commands pass no other hook.
  for (const requestKind of ["context", "title", "compaction", "generate"]) {
    await session.hook(requestKind, async (/** @type {Data} */ event) => {
      const parts = listUncheckedParts(event)
      const { deny, output } = await redact("session.request", event, parts.map(({ text, result }) => ({ text, result })))
      parts.forEach((part, index) => {
        if (deny) Object.assign(part, part.type === "text" ? { text: deny } : { result: { type: "text", value: deny } })
        else if (output) Object.assign(part, output[index])
      })
    })
  }
}

export default { id: "secrets-guard", server: createVersion1Hooks, setup: registerVersion2Hooks }
