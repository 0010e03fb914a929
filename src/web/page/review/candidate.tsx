import type { ComponentChildren } from "preact";
import type { CandidateView } from "../../contract.ts";
import { reveal } from "../format.ts";
import { Badge } from "../parts/badge.tsx";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Problems } from "./problems.tsx";

interface Props {
  candidate: CandidateView;
  marksDefault: boolean;
  children: ComponentChildren;
}

export function Candidate({ candidate, marksDefault, children }: Props) {
  const { number, model, isDefault, isPicked, problems, lines } = candidate;
  return (
    <article class="card candidate" aria-labelledby={`candidate-${number}`}>
      <header>
        <div class="spread">
          <h3 id={`candidate-${number}`} tabIndex={-1}>
            {say(W.candidate(number))}
          </h3>
          {isPicked && <Badge tone="good" words={W.accepted} />}
          {isDefault && marksDefault && <Badge tone="plain" words={W.isDefault} />}
        </div>
        <p class="muted small">{reveal(model)}</p>
      </header>
      <div class="lines">
        {lines.map((pieces, place) => {
          if (pieces.length === 0) return <div key={place} class="line gap" />;
          const differs = pieces.some((piece) => piece.differs);
          return (
            <div key={place} class={differs ? "line differs" : "line"}>
              {differs && <span class="unseen">{say(W.differs)} </span>}
              {pieces.map(({ text, differs }, at) => (differs ? <mark key={at}>{reveal(text)}</mark> : reveal(text)))}
            </div>
          );
        })}
      </div>
      <Problems problems={problems} ifNone={W.noProblems} />
      {children}
    </article>
  );
}
