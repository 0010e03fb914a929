import { inOrder } from "./provider.ts";
import { demand, demandAnswer } from "./result.ts";
import type { Scenario } from "./scenarios.ts";

const CONTRACT = `when: { model: planner }
validations:
  - field: deployment
    rules: [{ type: allowed_values, values: [Docker Compose] }]
`;
const planWith = (deployment: string): { text: string } => ({ text: JSON.stringify({ title: "Wiki", deployment }) });

export const OUTPUT_SCENARIOS: readonly Scenario[] = [
  {
    name: "wrong-output-is-corrected",
    script: inOrder(planWith("K8s"), planWith("Docker Compose")),
    contracts: { plan: CONTRACT },
    fires: "correct",
    async run(rig) {
      const heard = await rig.ask({ protocol: "chat", model: "planner" });
      const [, correction] = rig.provider.exchanges;
      demandAnswer(heard, correction);
      demand(correction?.text.includes("Docker Compose"), "the model was not told what is allowed");
    },
  },
  {
    name: "fallback-by-condition",
    script: ({ model }) =>
      model === "spare"
        ? { text: "The spare model's answer." }
        : (exchange) => exchange.refuse(429, "rate_limit_error", "Slow down"),
    config: { model_strategy: { fallbacks: [{ model: "spare", condition: "status == 429" }] } },
    fires: "switch",
    async run(rig) {
      demandAnswer(await rig.ask({ protocol: "chat", model: "m" }), rig.provider.exchanges[1]);
    },
  },
];
