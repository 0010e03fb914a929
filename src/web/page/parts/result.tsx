import { useEffect, useRef } from "preact/hooks";
import type { Words } from "../../../journal/causes.ts";
import type { Failure } from "../state/api.ts";
import { Notice } from "./notice.tsx";

/** What came of a press. It is there beforehand, since a screen reader only follows a region that it knows. */
export function Result({ failure, message }: { failure?: Failure; message?: Words }) {
  const region = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!failure && !message) return;
    region.current?.scrollIntoView({ block: "nearest" });
  }, [failure, message]);
  return (
    <div ref={region} class="result" role="status">
      {failure ? <Notice tone="bad" words={failure.words} /> : message && <Notice tone="plain" words={message} />}
    </div>
  );
}
