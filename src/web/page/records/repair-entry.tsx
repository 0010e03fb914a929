import type { RepairSummary } from "../../contract.ts";
import { Badge } from "../parts/badge.tsx";
import { Diff } from "../parts/diff.tsx";
import { Facts } from "../parts/facts.tsx";
import { Notice } from "../parts/notice.tsx";
import { Prose } from "../parts/prose.tsx";
import { Time } from "../parts/time.tsx";
import { write } from "../state/api.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Entry } from "./entry.tsx";

const TONES = { applying: "waiting", kept: "good", rolled_back: "warning", undone: "off", interrupted: "bad" } as const;

interface Props {
  repair: RepairSummary;
  isGone: boolean;
  onChange(): Promise<void>;
}

export function RepairEntry({ repair, isGone, onChange }: Props) {
  const { id, at, state, kind, fault, fix, failure, diff, canUndo, host } = repair;
  const undo = { label: W.undo, effects: [fix, W.undoEffect], take: () => write("/repairs/:id/undo", id, {}) };
  const head = (
    <>
      <p class="row-facts">
        <Badge tone={TONES[state]} words={W.repairState[state]} />
        <span class="clipped">{say(host ? W.onHost(host) : W.repairKind[kind])}</span>
        <Time at={at} />
      </p>
      <h3>
        <Prose words={fault} />
      </h3>
      <p class="muted small">
        <Prose words={fix} />
      </p>
    </>
  );
  return (
    <Entry head={head} wayBack={canUndo && !isGone ? undo : undefined} onChange={onChange}>
      {failure && <Notice tone="warning" words={failure} />}
      {host && <Notice tone="plain" words={W.undoThere(host)} />}
      {diff && <Diff lines={diff} />}
      <Facts
        facts={[
          { label: W.when, value: <Time at={at} as="exact" /> },
          { label: W.field.id, value: id },
        ]}
      />
    </Entry>
  );
}
