import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { expectDrillToPass, expectPage, expectPostgres, expectTypedLibrary } from "../../test/support/installed.ts";
import { INSTALLS, mainOf } from "./places.ts";
import { createUser } from "./user.ts";

describe.each(Object.entries(INSTALLS))("%s", (_, root) => {
  test("passes the drill", () => expectDrillToPass(mainOf(root)));
  test("serves the page", () => expectPage(mainOf(root)));
  test("finds PostgreSQL's driver", () => expectPostgres(mainOf(root)));

  test("protects a real OpenClaw", async () => {
    const user = await createUser(mainOf(root));
    await user.clawmend(["setup", "--yes"], { reject: true });
    await user.start();
    await user.expectProtectedTurn();
    expect(await user.writesOfRepeatedCall()).toBe(1);
  });
});

test("a project can use the library's types", () => expectTypedLibrary(join(INSTALLS["git, project"], "../..")));
