import type { EffectsRig, Service } from "./rig.ts";

export interface EffectScenario {
  name: string;
  service: Service;
  /** The ledger's settings. */
  settings?: object;
  run(rig: EffectsRig): Promise<void>;
  /** How many the endpoint must have stored in the end. */
  writes: number;
  /** What the journal must show, and nothing else. */
  steps: string;
}

/** With no ledger, each retry here would be one more write. */
export const EFFECT_SCENARIOS: EffectScenario[] = [
  {
    name: "withheld-answer",
    service: { treatments: ["withhold", "answer"], offers: "lookup" },
    async run({ runJob, lookUp }) {
      await runJob({ ends: "timeout" });
      await runJob();
      await lookUp();
      await runJob();
    },
    writes: 1,
    steps: "sent → unknown → repeat blocked → looked up → confirmed → stored result",
  },
  {
    name: "reworded-retry",
    service: { treatments: ["withhold", "answer"], offers: "lookup" },
    async run({ runJob, lookUp }) {
      await runJob({ ends: "timeout" });
      await runJob({ text: "A lamp, please" });
      await lookUp();
      await runJob({ text: "A lamp, please" });
    },
    writes: 1,
    steps: "sent → unknown → repeat blocked → looked up → confirmed → repeat blocked",
  },
  {
    name: "confirmed-before-timeout",
    service: { treatments: ["answer"] },
    async run({ runJob }) {
      await runJob();
      await runJob();
    },
    writes: 1,
    steps: "sent → confirmed → stored result",
  },
  {
    name: "killed-in-mid-write",
    service: { treatments: ["withhold", "answer"], offers: "lookup" },
    async run({ runJob, lookUp }) {
      await runJob({ ends: "kill" });
      await lookUp();
      await runJob();
    },
    writes: 1,
    steps: "sent → unknown → looked up → confirmed → stored result",
  },
  {
    name: "proven-absent",
    service: { treatments: ["drop", "answer"], offers: "lookup" },
    async run({ runJob, lookUp }) {
      await runJob({ ends: "timeout" });
      await lookUp();
      await runJob();
      await runJob();
    },
    writes: 1,
    steps: "sent → unknown → looked up → absent → sent → confirmed → stored result",
  },
  {
    name: "approved-in-review",
    service: { treatments: ["drop", "answer"] },
    async run({ runJob, approveAll }) {
      await runJob({ ends: "timeout" });
      await runJob();
      await approveAll();
      await runJob();
      await runJob();
    },
    writes: 1,
    steps: "sent → unknown → repeat blocked → approved → absent → sent → confirmed → stored result",
  },
  {
    name: "idempotency-key-replay",
    service: { treatments: ["withhold", "answer"], offers: "replay" },
    async run({ runJob }) {
      await runJob({ ends: "timeout" });
      await runJob();
    },
    writes: 1,
    steps: "sent → unknown → replayed → confirmed",
  },
  {
    name: "next-occurrence",
    service: { treatments: ["withhold", "answer"] },
    async run({ runJob }) {
      await runJob({ ends: "timeout" });
      await runJob();
      await runJob({ occurrence: 2 });
    },
    writes: 2,
    steps: "sent → unknown → repeat blocked → sent → confirmed",
  },
];
