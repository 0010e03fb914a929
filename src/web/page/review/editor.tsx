import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ItemDetail, ProblemView } from "../../contract.ts";
import { Button } from "../parts/button.tsx";
import { Notice } from "../parts/notice.tsx";
import { type Failure, failureOf, write } from "../state/api.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Problems } from "./problems.tsx";
import type { Deciding } from "./use-deciding.ts";
import type { Draft } from "./use-draft.ts";

const CHECK_AFTER_MS = 400;

interface Props {
  item: ItemDetail;
  draft: Draft;
  deciding: Deciding;
  onChange(text: string): void;
  onDiscard(): void;
}

export function Editor({ item, draft: { pick, text, isNew }, deciding, onChange, onDiscard }: Props) {
  const isOpen = item.status === "open";
  const [check, setCheck] = useState<{ text: string; problems?: ProblemView[]; failure?: Failure }>();
  const area = useRef<HTMLTextAreaElement>(null);
  const id = useId();

  useLayoutEffect(() => void (isNew && area.current?.focus()), []);

  useEffect(() => {
    if (!isOpen) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const verdict = await write("/review/:id/check", item.id, { text, pick }).catch((error) => ({
        failure: failureOf(error),
      }));
      if (isCurrent) setCheck({ text, ...verdict });
    }, CHECK_AFTER_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, isOpen]);

  // A decision can be refused before the check has answered.
  const sent = deciding.sent?.choice;
  const refusedFor = sent?.choice === "approve" && sent.text === text ? deciding.failure?.problems : undefined;
  const { problems = refusedFor, failure } = check?.text === text ? check : {};

  function accept(): void {
    const isRisky = !!problems?.length;
    deciding.decide(
      { choice: "approve", pick, text, despiteProblems: isRisky },
      { label: W.acceptAnyway, effects: [W.hasProblems(problems?.length ?? 0)], isRisky },
    );
  }

  return (
    <div class="card padded stack editor">
      <label class="field" for={id}>
        {say(W.yourEdit(pick))}
      </label>
      <textarea
        ref={area}
        id={id}
        rows={10}
        spellcheck={false}
        autocapitalize="off"
        autocomplete="off"
        aria-invalid={!!problems?.length}
        aria-describedby={`${id}-check`}
        value={text}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
      {/* Above the verdict, whose length changes as one types. */}
      <div class="buttons">
        {isOpen && (
          <Button look={problems?.length ? "plain" : "primary"} isBusy={deciding.isBusy} onPress={accept}>
            {say(W.acceptEdit)}
          </Button>
        )}
        <Button onPress={onDiscard}>{say(W.discardEdit)}</Button>
      </div>
      <div id={`${id}-check`} role="status">
        {!isOpen && !deciding.isBusy && <Notice tone="warning" words={W.editUnused} />}
        {isOpen && problems && <Problems problems={problems} ifNone={W.meetsContract} />}
        {isOpen && !problems && <p class="muted small">{say(failure?.words ?? W.checking)}</p>}
      </div>
    </div>
  );
}
