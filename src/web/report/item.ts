import { html } from "hono/html";
import type { Ledger } from "../../effects/ledger.ts";
import type { Language, Words } from "../../journal/causes.ts";
import { redact } from "../../journal/redact.ts";
import type { ReviewItem } from "../../review/item.ts";
import { EVIDENCE_LABELS } from "../../review/words.ts";
import { detailOf } from "../api/item.ts";
import type { CandidateView, DiffLine, ItemDetail } from "../contract.ts";
import { documentOf, type Markup, type Report, timeOf } from "./document.ts";

const WORDS = {
  opened: { en: "Opened", zh: "提交于" },
  evidence: { en: "Evidence", zh: "证据" },
  decision: { en: "Decision", zh: "决定" },
  open: { en: "It waits for a decision.", zh: "尚未决定。" },
  approved: { en: "Approved", zh: "已批准" },
  rejected: { en: "Rejected", zh: "已拒绝" },
  withdrawn: { en: "It settled itself", zh: "已自行解决" },
  resolved: { en: "Resolved", zh: "已查明结果" },
  candidate: { en: "Candidate", zh: "候选" },
  picked: { en: "accepted", zh: "已采纳" },
  sound: { en: "No rule is broken.", zh: "未违反任何规则。" },
  marks: { en: "What differs is marked.", zh: "不同之处已标出。" },
  accepted: { en: "The accepted text", zh: "采纳的内容" },
} satisfies Record<string, Words>;

export async function itemReport(ledger: Ledger, item: ReviewItem, home: string, language: Language): Promise<Report> {
  const detail = await detailOf(ledger, item, home, false);
  const { id, title, openedAt, host, evidence, candidates, files, diff, sequel } = detail;
  const section = (heading: Words, body: Markup): Markup => html`<h2>${heading[language]}</h2>${body}`;
  const pairs = evidence.map(({ label, text }) => html`<dt>${label[language]}</dt><dd>${redact(text)}</dd>`);
  const body = html`${[
    section(WORDS.decision, decisionOf(detail, language)),
    section(WORDS.evidence, html`<dl>${pairs}</dl>`),
    candidates && section(EVIDENCE_LABELS.candidates, sideBySide(candidates, language)),
    sequel?.accepted && section(WORDS.accepted, html`<pre>${sequel.accepted}</pre>`),
    files &&
      section(
        EVIDENCE_LABELS.files,
        html`<pre>${redact(files.paths.join("\n"))}${files.more > 0 && `\n… +${files.more}`}</pre>`,
      ),
    diff && section(EVIDENCE_LABELS.diff, html`<pre>${diff.map(diffLine)}</pre>`),
  ]}`;
  const subtitle = [`${WORDS.opened[language]} ${timeOf(openedAt)}`, host].filter(Boolean).join(" · ");
  return {
    name: `clawmend-item-${id}.html`,
    html: await documentOf(language, `#${id} ${title[language]}`, subtitle, body),
  };
}

function decisionOf({ status, closedBy, closedAt = 0, sequel }: ItemDetail, language: Language): Markup {
  if (status === "open") return html`<p>${WORDS.open[language]}</p>`;
  const verdict = WORDS[status][language];
  const who = [closedBy, timeOf(closedAt)].filter(Boolean).join(" · ");
  return html`<p><strong>${verdict}</strong> · ${who}</p>${sequel && html`<p>${redact(sequel.text[language])}</p>`}`;
}

function sideBySide(candidates: CandidateView[], language: Language): Markup {
  const heading = ({ number, model, isPicked }: CandidateView): Markup =>
    html`<th scope="col">${WORDS.candidate[language]} ${number}${isPicked && html` <span class="good">✓ ${WORDS.picked[language]}</span>`}<br><span class="faint">${model}</span></th>`;
  function problemsOf({ problems }: CandidateView): Markup {
    const lines = problems.map(
      ({ field, message }) => html`<li>${field && html`<b>${field}</b> `}${message[language]}</li>`,
    );
    return lines.length > 0
      ? html`<td><ul class="bad">${lines}</ul></td>`
      : html`<td class="good">${WORDS.sound[language]}</td>`;
  }
  const cell = (spans: CandidateView["lines"][number] = []): Markup =>
    html`<td>${spans.map(({ text, differs }) => (differs ? html`<mark>${text}</mark>` : text))}</td>`;
  const rows = candidates[0]?.lines.map((_, at) => html`<tr>${candidates.map(({ lines }) => cell(lines[at]))}</tr>\n`);
  return html`<table>
<thead><tr>${candidates.map(heading)}</tr></thead>
<tbody><tr>${candidates.map(problemsOf)}</tr></tbody>
<tbody class="code">${rows}</tbody>
</table>${candidates.length > 1 && html`<p class="faint">${WORDS.marks[language]}</p>`}`;
}

function diffLine({ kind, text }: DiffLine): Markup {
  if (kind === "added") return html`<ins>+ ${text}</ins>`;
  if (kind === "removed") return html`<del>- ${text}</del>`;
  return kind === "same" ? html`<span>  ${text}</span>` : html`<span class="faint">${text}</span>`;
}
