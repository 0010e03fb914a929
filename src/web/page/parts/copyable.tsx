import { useRef, useState } from "preact/hooks";
import { reveal } from "../format.ts";
import { say } from "../state/preferences.ts";
import { W } from "../words.ts";
import { Icon } from "./icon.tsx";

export function Copyable({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  const block = useRef<HTMLPreElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Plain HTTP has no clipboard but the old one, which copies what is selected.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setCopied(document.execCommand("copy"));
    }
  }

  return (
    <div class="copyable">
      <pre ref={block}>{reveal(text)}</pre>
      <button type="button" class="tool" title={say(W.copy)} onClick={copy} onBlur={() => setCopied(false)}>
        <Icon name={isCopied ? "good" : "copy"} />
        <span class="unseen" aria-live="polite">
          {say(isCopied ? W.copied : W.copy)}
        </span>
      </button>
    </div>
  );
}
