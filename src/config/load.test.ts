import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { readSetting, writeSetting } from "./edit.ts";
import { configPath, loadConfig } from "./load.ts";

function homeWith(content) {
  const home = temporaryHome();
  writeFileSync(configPath(home), content);
  return home;
}

const SAMPLE = "# 重试\nrelay:\n  retry:\n    schedule: [1s, 3s]  # 两次\n";

test.for([
  ["as written", SAMPLE],
  ["with a BOM and CRLF", `\uFEFF${SAMPLE.replaceAll("\n", "\r\n")}`],
  ["with CR alone", SAMPLE.replaceAll("\n", "\r")],
  ["with other spellings", 'relay: { port: "1", retry: { schedule: ["1000 ms", ３ seconds] } }'],
])("a file is read %s", ([, content]) => {
  expect(loadConfig(homeWith(content)).relay.retry).toEqual({ schedule: [1000, 3000], hold: 720_000 });
});

test("0 needs no unit", () => {
  const { relay, effects } = loadConfig(homeWith('relay: { retry: { schedule: [0, "0"] } }\neffects: { settle: 0 }'));
  expect([...relay.retry.schedule, effects.settle]).toEqual([0, 0, 0]);
});

test.for(["", "# nothing\n", "relay:\n", "relay:\n  deliver:\n  retry:\n  error_rules:\n"])(
  "%j means the defaults",
  (content) => {
    expect(loadConfig(homeWith(content))).toEqual(loadConfig(temporaryHome()));
  },
);

test.for([
  ["relay:\n  delivre: whole\n", "2: relay.delivre: unknown key"],
  ["relay:\n\n  deliver: fast\n", "3: relay.deliver: "],
  [
    "relay:\n  retry:\n    schedule:\n      - 1s\n      - 3\n",
    "5: relay.retry.schedule.1: expected a duration with its unit",
  ],
  ["relay:\n  retry:\n    hold: true\n", "3: relay.retry.hold: expected a duration with its unit"],
  ["relay:\n  retry:\n    hold: 90d\n", "3: relay.retry.hold: "],
  ["relay:\n  error_rules:\n    - match: '(a'\n      verdict: retry\n", "3: relay.error_rules.0.match: "],
  ["relay:\n  error_rules:\n    - status: 418\n", "3: relay.error_rules.0.verdict: "],
  ["relay:\n  port: 1\n  port: 2\n", "3: port: Map keys must be unique"],
  ["relay:\n\tport: 1\n", "2: port: Tabs are not allowed"],
  ["relay:\n  port：1\n", "1: relay: expected lines of"],
])("%j is refused with its file, line and key", ([content, place]) => {
  const home = homeWith(content);
  expect(() => loadConfig(home)).toThrow(`${configPath(home)}:${place}`);
});

test("a file that is not UTF-8, or is too large, is named as such", () => {
  expect(() => loadConfig(homeWith(Buffer.from(`\uFEFF${SAMPLE}`, "utf16le")))).toThrow("UTF-8");
  expect(() => loadConfig(homeWith("#".repeat(2 ** 20 + 1)))).toThrow("1 MB");
});

describe("settings", () => {
  test("are changed with the comments kept, and null restores the default", () => {
    const home = homeWith(SAMPLE);
    writeSetting(home, "relay.retry.hold", "5m");
    writeSetting(home, "relay.models.ollama/qwen3.5.deliver", "whole");
    expect(readFileSync(configPath(home), "utf8")).toMatch(/# 重试[\s\S]*# 两次/);
    expect(loadConfig(home).relay).toMatchObject({
      retry: { hold: 300_000 },
      models: { "ollama/qwen3.5": { deliver: "whole" } },
    });
    expect(readSetting(home, "relay.retry")).toEqual({ schedule: ["1s", "3s"], hold: "5m" });
    writeSetting(home, "relay.retry.hold", "null");
    expect(readSetting(home, "relay.retry.hold")).toBe("12m");
  });

  test("can be set with no file yet", () => {
    const home = temporaryHome();
    writeSetting(home, "relay.retry.schedule", "[1s, 3s]");
    expect(loadConfig(home).relay.retry.schedule).toEqual([1000, 3000]);
    expect(readSetting(home, "relay")).toMatchObject({ deliver: "live", port: 18740, runaway: { failing_calls: 6 } });
  });

  test.for([
    ["relay.port", "many"],
    ["relay.prot", "1"],
    ["relay.retry.schedule.x.y", "1"],
  ])("%s = %s is refused and changes nothing", ([key, value]) => {
    const home = homeWith(SAMPLE);
    expect(() => writeSetting(home, key, value)).toThrow("Nothing was changed");
    expect(readFileSync(configPath(home), "utf8")).toBe(SAMPLE);
  });
});
