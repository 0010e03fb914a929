import { textOf } from "./turns.ts";

export const exec = (command, more) => ({ name: "exec", args: { command, yieldMs: 120_000, ...more } });
/** A tool that OpenClaw offers only through its `tool_call`. */
export const wrapped = (id, args) => ({ name: "tool_call", args: { id, args } });

/**
 * A simulated model that makes the calls of `plans[n]` in its nth run, one by one, whatever it is told.
 * The last plan serves every later run. A step may be a function of the results so far.
 */
export function agent(...plans) {
  const byTrace = new Map();
  const runs = [];

  async function script({ headers, body }) {
    const trace = headers.traceparent.split("-")[1];
    const asked = body.messages.filter(({ role }) => role === "user").map(textOf);
    // Woken by a command's end, it only reports.
    if (asked.slice(-2).some((text) => text.includes("An async command"))) return { text: "NO_REPLY" };
    if (!byTrace.has(trace)) {
      byTrace.set(trace, { prompt: asked.join("\n"), results: [], calls: 0, plan: plans[runs.length] ?? plans.at(-1) });
      runs.push(byTrace.get(trace));
    }
    const run = byTrace.get(trace);
    if (run.calls > 0) run.results.push(textOf(body.messages.findLast(({ role }) => role === "tool")));
    const planned = run.plan[run.calls++];
    const step = typeof planned === "function" ? await planned(run.results) : planned;
    run.done = !step;
    return step ? { call: { name: step.name, argumentsText: JSON.stringify(step.args) } } : { text: "Finished." };
  }

  return { script, runs };
}
