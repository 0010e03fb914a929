import { useState } from "preact/hooks";
import type { CandidateView, ItemDetail } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Confirm, type Risk } from "../parts/confirm.tsx";
import { SaveFile } from "../parts/save-file.tsx";
import { Section } from "../parts/section.tsx";
import { pathOf } from "../state/api.ts";
import { useMayDecide } from "../state/me.ts";
import { language, say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Candidate } from "./candidate.tsx";
import { Editor } from "./editor.tsx";
import type { Deciding } from "./use-deciding.ts";

interface Props {
  item: ItemDetail;
  candidates: CandidateView[];
  deciding: Deciding;
}

export function Candidates({ item, candidates, deciding }: Props) {
  const mayDecide = useMayDecide();
  const isOpen = item.status === "open";
  const { draft, isEdited, setDraft } = deciding;
  // They keep their room when the item closes, so that an edit under them stays where it is.
  const [hadButtons] = useState(isOpen && mayDecide);
  const [risk, setRisk] = useState<Risk>();

  function accept({ number, problems }: CandidateView): void {
    const isRisky = problems.length > 0;
    const effects = isRisky ? [W.hasProblems(problems.length)] : [];
    deciding.decide({ choice: "approve", pick: number }, { label: W.accept(number), effects, isRisky });
  }

  function replaceDraft(act: () => void): void {
    if (isEdited) setRisk({ label: W.discardEdit, effects: [W.editIsLost], act });
    else act();
  }

  function edit({ number, text = "" }: CandidateView): void {
    if (draft?.pick === number) document.querySelector("textarea")?.focus();
    else replaceDraft(() => setDraft({ pick: number, text, isNew: true }));
  }

  function discard(): void {
    document.querySelector<HTMLElement>(`#candidate-${draft?.pick}`)?.focus();
    setDraft(undefined);
  }

  const save = (
    <SaveFile
      label={W.saveComparison}
      path={pathOf("/review/:id/report", { id: item.id, language: language.get() })}
      name={`clawmend-item-${item.id}.html`}
    />
  );
  return (
    <Section title={W.candidates} tools={save} class="item-candidates">
      <p class="muted small">
        {candidates.length > 1 && say(W.differences)} {hadButtons && say(W.acceptEffect)}
      </p>
      <div class="candidates">
        {candidates.map((candidate) => (
          <Candidate key={candidate.number} candidate={candidate} marksDefault={isOpen && candidates.length > 1}>
            {hadButtons && (
              <div class={isOpen ? "buttons" : "buttons spent"}>
                <Button
                  look={candidate.isDefault && candidate.problems.length === 0 ? "primary" : "plain"}
                  isBusy={deciding.isBusy}
                  onPress={() => accept(candidate)}
                >
                  {say(W.accept(candidate.number))}
                </Button>
                {candidate.text !== undefined && (
                  <Button onPress={() => edit(candidate)}>{say(W.edit(candidate.number))}</Button>
                )}
              </div>
            )}
          </Candidate>
        ))}
      </div>
      {draft && mayDecide && (
        <Editor
          key={draft.pick}
          item={item}
          draft={draft}
          deciding={deciding}
          onChange={(text) => setDraft({ pick: draft.pick, text })}
          onDiscard={() => replaceDraft(discard)}
        />
      )}
      {risk && <Confirm risk={risk} onClose={() => setRisk(undefined)} />}
    </Section>
  );
}
