import { once } from "node:events";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder, look, serve } from "../../../test/support/lookups.ts";

const check = (command, options = {}, cwd = folder()) =>
  look({ kind: "command", command, cwd, env: { OWN: "own" } }, options);

describe.skipIf(process.platform === "win32")("a check", () => {
  it("gets the operation as variables, and no input", async () => {
    const sought = { key: "$(exit 3); a", output: `${"x".repeat(500_000)}\0end` };
    const command = 'cat; echo " $CLAWMEND_KEY|$CLAWMEND_TARGET|$OWN|$(printf %s "$CLAWMEND_OUTPUT" | tail -c 4)"';
    expect(await check(command, sought)).toEqual({ is: "present", receipt: "$(exit 3); a|shop|own|xend" });
  });

  it("gives a short receipt with no secret in it", async () => {
    const { receipt } = await check("echo token=abc; seq 1000");
    expect(receipt).toMatch(/^token=\[redacted\].{283}…$/s);
  });

  it.each([
    ["echo broken >&2; exit 1", "the check exited with 1: broken"],
    ["echo broken >/dev/stderr && echo a >/dev/stdout && exit 1", "the check exited with 1: broken"],
    ["kill -TERM $$", "the check was ended by SIGTERM"],
    ["yes", "the check printed too much"],
  ])("says why %j settles nothing", async (command, reason) => {
    expect(await check(command)).toEqual({ is: "unsure", reason });
  });

  it("is unsure once its folder has gone", async () => {
    expect((await check("exit 3", {}, join(folder(), "gone"))).reason).toContain("gone is not there");
  });

  it("is ended along with what it started, even after the shell has left", async () => {
    const { server, origin } = await serve(() => undefined);
    const controller = new AbortController();
    const finding = check(`node -e 'process.on("SIGTERM", () => {}); fetch("${origin}")' &`, {
      signal: controller.signal,
    });
    const [{ socket }] = await once(server, "request");
    const closed = new Promise((resolve) => socket.on("close", resolve));
    controller.abort();
    await closed;
    expect(await finding).toMatchObject({ is: "unsure" });
  });

  it("of a rule gets the receipt and the fields", async () => {
    const rules = [{ tool: "send", receipt: "id=(\\w+)", check: 'echo "$CLAWMEND_RECEIPT $CLAWMEND_FIELD_ORDER_ID"' }];
    const lookup = { kind: "rule", match: "send", fields: { "order.id": "; 7" } };
    expect(await look(lookup, { rules, output: "id=r1" })).toEqual({ is: "present", receipt: "r1 ; 7" });
  });

  it("of a rule proves no absence with a field that was masked", async () => {
    const lookup = { kind: "rule", match: "send", fields: { id: "[redacted-0123abcd]" } };
    expect(await look(lookup, { rules: [{ tool: "send", check: "exit 3" }] })).toMatchObject({ is: "unsure" });
  });
});
