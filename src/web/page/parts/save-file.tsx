import type { Words } from "../../../journal/causes.ts";
import { request } from "../state/api.ts";
import { say } from "../state/preferences.ts";
import { useAction } from "../state/use-action.ts";
import { W } from "../words.ts";
import { Button } from "./button.tsx";
import { Result } from "./result.tsx";

/** Long enough for a browser that first asks where to save. */
const KEEP_MS = 60_000;

/** A plain link could not send the token. */
export function SaveFile({ path, name, label }: { path: string; name: string; label: Words }) {
  const { isBusy, failure, run } = useAction(W.unreachable);

  async function save(): Promise<void> {
    const bytes = await (await request(path)).arrayBuffer();
    // Not as HTML, which a browser might open with this page's origin, and so with its token.
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
  }

  return (
    <>
      <Button look="quiet" icon="save" isBusy={isBusy} onPress={() => run(save)}>
        {say(label)}
      </Button>
      <Result failure={failure} />
    </>
  );
}
