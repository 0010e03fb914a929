import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { listen } from "../../../test/support/fake-install.ts";
import { thisProcess } from "../../system/processes.ts";
import { findGateway } from "../gateway/find.ts";
import { createLookout } from "./lookout.ts";

vi.mock("../gateway/find.ts", () => ({ findGateway: vi.fn() }));
vi.mock("../gateway/address.ts", () => ({ addressOf: () => ({ isTls: false }) }));

/** A gateway that was found ready once. Whenever it is looked for again, it is silent. */
async function begin(answer, process = thisProcess()) {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    answer(response);
  });
  const port = await listen(server);
  findGateway.mockReset().mockResolvedValue({ state: "silent" });
  findGateway.mockResolvedValueOnce({ state: "ready", port, process });
  const look = createLookout();
  await look({}, false);
  async function stateAfter(ms) {
    vi.advanceTimersByTime(ms);
    return (await look({}, false)).state;
  }
  return { asked, stateAfter };
}

test("a gateway that stays ready gets one request in 3 s, and is not looked for again", async () => {
  const { asked, stateAfter } = await begin((response) => response.end('{"ready":true}'));
  for (let ms = 0; ms < 9000; ms += 500) expect(await stateAfter(500)).toBe("ready");
  expect(asked).toEqual(["/readyz", "/readyz", "/readyz"]);
  expect(findGateway).toHaveBeenCalledOnce();
});

test.for([
  ["is not ready", (response) => response.end('{"ready":false}')],
  ["answers as another program", (response) => response.end("<html>")],
  ["hangs up", (response) => response.destroy()],
  ["stops halfway", (response) => response.write('{"ready":')],
])("one that %s is looked for in that same look", async ([, answer]) => {
  const { stateAfter } = await begin(answer);
  expect(await stateAfter(3000)).toBe("silent");
});

test("one whose process has ended is looked for at once", async () => {
  const { asked, stateAfter } = await begin(() => {}, { pid: process.pid, born: "0" });
  expect(await stateAfter(1)).toBe("silent");
  expect(asked).toEqual([]);
});
