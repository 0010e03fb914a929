import { expect, test } from "vitest";
import { continuesToolLoop } from "./tool-loop.ts";

const exec = (command) => ({ id: "", name: "exec", argumentsText: JSON.stringify({ command }) });

/** How many calls run before the next is stopped. `round` gives a call and its result. */
function callsBeforeStop(round) {
  const history = [{ type: "user", text: "Go" }];
  for (let count = 0; count < 150; count++) {
    const [call, text] = round(count);
    if (continuesToolLoop(history, [call], 6)) return count;
    history.push({ type: "call", ...call }, { type: "result", id: "", text, flaggedAsError: false });
  }
  return "never";
}

test.for([
  ["a command that exits 2", () => [exec("ls gone"), "ls: cannot access\n\n(Command exited with code 2)"], 6],
  ["a tool that throws", () => [exec("a"), '{\n  "status": "error",\n  "error": "It broke"\n}'], 6],
  ["an error that says running", () => [exec("docker ps"), "Is the daemon running?\n(Command exited with code 1)"], 6],
  ["a test run with its duration", (n) => [exec("pytest"), `1 failed in 1.${n}s\n(Command exited with code 1)`], 6],
  [
    "a crash with its pid",
    (n) => [exec("./a"), `sh: ${900 + n} Segmentation fault\n(Command exited with code 139)`],
    6,
  ],
  ["an error in Chinese", () => [exec("a"), "执行失败：文件不存在"], 6],
  ["an error with a new time and id", (n) => [exec("a"), `Error at 10:00:${10 + n} after ${n} ms (req_x${n})`], 6],
  ["two failing calls in turn", (n) => [exec(`try ${n % 2}`), "Error: denied"], 12],
  [
    "arguments that never fit",
    (n) => [exec(`${n}`), `Validation failed for tool "exec":\n  - x\n\nReceived arguments:\n${n}`],
    12,
  ],
  ["a call that works and changes nothing", () => [exec("cat a"), "hello"], 30],
  ["a wait that never ends", () => [exec("sleep 5; curl localhost"), "(Command exited with code 7)"], 120],
  ["polling with progress", (n) => [exec("status"), `Error: incomplete, ${n} of 200 copied`], "never"],
  ["a growing log", (n) => [exec("cat log"), `${"error: line\n".repeat(500)}${n}${"line\n".repeat(500)}`], "never"],
  [
    "new edits between the same failing test",
    (n) => (n % 2 ? [exec("test"), "Error: 1 failed"] : [exec(`edit ${n}`), "ok"]),
    "never",
  ],
  ["the same error for other files", (n) => [exec(`cat ${n}`), "Error: not found"], "never"],
])("%s", ([, round, count]) => {
  expect(callsBeforeStop(round)).toBe(count);
});
