import { say } from "../state/preferences.ts";
import type { Reading } from "../state/use-read.ts";
import { W } from "../words.ts";
import { Button } from "./button.tsx";
import { Empty } from "./empty.tsx";

/** Stands in for what has not come: a placeholder, or why it failed. */
export function Pending({ reading: { failure, reload } }: { reading: Pick<Reading<unknown>, "failure" | "reload"> }) {
  if (!failure)
    return (
      <div class="card placeholder" role="status">
        <span class="unseen">{say(W.loading)}</span>
      </div>
    );
  const isMissing = failure.status === 404;
  return (
    <div role="alert">
      <Empty icon={isMissing ? "off" : "warning"} title={isMissing ? W.notFound : W.couldNotLoad} about={failure.words}>
        {!isMissing && <Button onPress={reload}>{say(W.tryAgain)}</Button>}
      </Empty>
    </div>
  );
}
