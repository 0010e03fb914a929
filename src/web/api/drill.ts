import { readLastDrill } from "../../status/last-drill.ts";
import type { DrillState } from "../contract.ts";
import type { Api, ApiOptions } from "./context.ts";
import type { Jobs } from "./jobs/jobs.ts";
import { reasonOf } from "./refusal.ts";

export function addDrill(api: Api, { home }: ApiOptions, jobs: Jobs): void {
  /** One that was asked for here, and that its process has not put on record. */
  let asked: DrillState | undefined;

  function current(): DrillState {
    const last = readLastDrill(home);
    return asked && (asked.state === "running" || (last.startedAt ?? 0) < (asked.startedAt ?? 0)) ? asked : last;
  }

  api.get("/drill", (c) => c.json(current()));

  api.post("/drill", (c) => {
    if (current().state === "running") return c.json(current());
    const running: DrillState = { state: "running", startedAt: Date.now(), results: [] };
    asked = running;
    jobs.revision++;
    jobs.run("drill", {}).then(
      () => {
        asked = undefined;
      },
      (error) => {
        asked = { ...running, state: "failed", problem: reasonOf(error) };
      },
    );
    return c.json(running);
  });
}
