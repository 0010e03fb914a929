import { writeSetting } from "../../config/edit.ts";
import { configPath } from "../../config/load.ts";
import { readRoutes } from "../../config/routes.ts";
import { leavesOf, valueAt } from "../../openclaw/config/path.ts";
import { assertWritable, changedFiles } from "../../openclaw/config/write.ts";
import { applyPlan } from "../../openclaw/setup/apply.ts";
import { relayMove } from "../../openclaw/setup/move-relay.ts";
import { readReceipt, receiptPath } from "../../openclaw/setup/receipt.ts";
import { isPortFree } from "../../system/ports.ts";
import { Refusal } from "../../system/refusal.ts";
import type { Handler } from "../actions/handler.ts";
import { edited } from "../config/edits.ts";
import { assertMayWrite } from "../config/handlers.ts";
import { ownRoutes } from "./relay-port.ts";

/** OpenClaw starts the relay on its new port once it has read the config. */
export const moveRelay: Handler<"relay.move"> = async ({ port }, patient, keep) => {
  const { home, install, config } = patient;
  const from = ownRoutes(patient)?.port;
  assertMayWrite(patient);
  if (!config || !from) throw new Refusal("The config uses no relay of this home's.", "配置没有使用此目录下的中继。");
  // OpenClaw would send its keys to whatever listens there.
  if (!(await isPortFree(port))) throw new Refusal(`Port ${port} is taken too.`, `端口 ${port} 也已被占用。`);

  const { moved, newFiles } = relayMove(patient, config, from, port);
  const next = leavesOf(moved(config.data))
    .filter(({ path, value }) => typeof value === "string" && value !== valueAt(config.data, path))
    .reduce(
      (document, { path, value }) => edited(document, { do: "config.set", path, value: value as string }),
      config,
    );
  const files = changedFiles(config.texts, next.texts);
  assertWritable(files);
  for (const file of [configPath(home), receiptPath(home, install), ...files.map(({ file }) => file)]) keep.copy(file);
  writeSetting(home, "relay.port", String(port));
  const receipt = moved(readReceipt(home, install));
  applyPlan(patient, { files, newFiles, receipt, routes: readRoutes(home), diff: "", pending: true });
};
