import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ATTEMPTED_AT, folder, look, packument, serve } from "../../../test/support/lookups.ts";

it("reads afresh from the registry in the project's .npmrc", async () => {
  const times = { "1.0.0": ATTEMPTED_AT - 60_000 };
  const { origin, host, requests } = await serve(() => ({
    ...packument("@me/tool", times),
    headers: { "cache-control": "max-age=300" },
  }));
  const cwd = folder();
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(
    join(cwd, ".npmrc"),
    `@me:registry=${origin}\n//${host}/:_authToken=abc\noffline=true\ncache=${folder()}`,
  );
  const view = (version) => look({ kind: "npm", cwd, name: "@me/tool", version });

  expect((await view("1.0.0")).reason).toContain("before this attempt");
  times["2.0.0-rc.1"] = undefined;
  expect(await view("2.0.0-rc.1+build")).toEqual({ is: "present", receipt: "@me/tool@2.0.0-rc.1" });
  expect(requests[0].headers.authorization).toBe("Bearer abc");
});

it.each([
  ["--global", "1.0.0"],
  ["me/tool", "1.0.0"],
  ["tool", "latest"],
])("does not hand %s@%s to npm", async (name, version) => {
  const { origin: registry } = await serve(() => ({ status: 404 }));
  expect((await look({ kind: "npm", cwd: folder(), registry, name, version })).reason).toContain("not one version");
});
