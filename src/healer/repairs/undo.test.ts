import { expect, test } from "vitest";
import { temporaryHome } from "../../../test/support/cli.ts";
import { newRecord, saveRecord } from "./records.ts";
import { undo } from "./undo.ts";

test.for([
  ["kept", "changed no file"],
  ["interrupted", "changed no file"],
  ["rolled_back", "taken back already"],
])("a repair that is %s, with nothing to put back, is refused as: %s", async ([state, said]) => {
  const ward = { home: temporaryHome(), install: { configFile: "openclaw.json" }, settings: { language: "en" } };
  const record = { ...newRecord(ward, "heal", {}), state };
  saveRecord(ward.home, record);
  await expect(undo(ward, record.id)).rejects.toThrow(said);
});
