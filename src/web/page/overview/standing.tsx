import { useRef, useState } from "preact/hooks";
import type { DrillState, Protection } from "../../contract.ts";
import { News } from "../parts/news.tsx";
import { Section } from "../parts/section.tsx";
import { say } from "../state/preferences.ts";
import { settings } from "../state/storage.ts";
import { useHeld } from "../state/use-held.ts";
import { useRead } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Drill } from "./drill.tsx";
import { NextSteps } from "./next-steps.tsx";
import { Protected } from "./protected.tsx";

const DRILL_POLL_MS = 1000;

const pollMs = ({ state }: DrillState): number | undefined => (state === "running" ? DRILL_POLL_MS : undefined);
const shapeOf = ({ parts, providers, problems, hosts, steps }: Protection): unknown => [
  [parts, providers, problems, hosts.length],
  steps.map(({ done, action }) => action ?? done),
];

/** How the install stands: what is left to set up, what is protected, and the drill. */
export function Standing({ latest }: { latest: Protection }) {
  const drill = <Drill reading={useRead("/drill", {}, { pollMs })} />;
  // The server answers with its last reading while it takes a new one, which is still part of loading.
  const isLoading = useRef(true);
  const { shown, isStale, release } = useHeld(latest, shapeOf, isLoading.current);
  const isNew = useRef(false);
  if (isLoading.current) isNew.current = shown.steps.some(({ done }) => !done);
  isLoading.current &&= latest.isChecking;
  const [isFolded, setFolded] = useState(settings.read("steps") === "folded");

  function fold(wanted: boolean): void {
    settings.write("steps", wanted ? "folded" : undefined);
    setFolded(wanted);
  }

  return (
    <>
      <News words={isStale ? W.showStatus : undefined} onShow={release} />
      {isNew.current && <NextSteps steps={shown.steps} drill={drill} isFolded={isFolded} onFold={fold} />}
      <Protected protection={shown} />
      {(!isNew.current || isFolded) && (
        <Section title={W.drill}>
          <div class="card padded stack">
            <p class="muted small">{say(W.drillAbout)}</p>
            {drill}
          </div>
        </Section>
      )}
    </>
  );
}
