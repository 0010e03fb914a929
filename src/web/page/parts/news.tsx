import type { Words } from "../../../journal/causes.ts";
import { say } from "../state/preferences.ts";
import { Button } from "./button.tsx";
import { focusTitle } from "./view.tsx";

/** Offers an update that would move things. It floats over the top bar, where it covers no control. */
export function News({ words, onShow }: { words?: Words; onShow(): void }) {
  return (
    <div class="news" role="status">
      {words && (
        <Button
          look="primary"
          icon="up"
          onPress={() => {
            onShow();
            focusTitle();
          }}
        >
          {say(words)}
        </Button>
      )}
    </div>
  );
}
