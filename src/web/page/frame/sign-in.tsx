import { useState } from "preact/hooks";
import { Copyable } from "../parts/copyable.tsx";
import { Notice } from "../parts/notice.tsx";
import { View } from "../parts/view.tsx";
import { useCell } from "../state/cell.ts";
import { say } from "../state/preferences.ts";
import { partsOf, route, signInWith } from "../state/route.ts";
import { wasRefused } from "../state/token.ts";
import { W } from "../words.ts";
import { TopBar } from "./top-bar.tsx";

export function SignIn() {
  const [pasted, setPasted] = useState("");
  const isRefused = useCell(wasRefused);
  const { section, id = "" } = partsOf(useCell(route));
  return (
    <>
      <TopBar />
      <main class="sign-in">
        <View title={say(W.signIn)} about={section === "review" && /^\d+$/.test(id) ? W.thenItem(id) : undefined}>
          <form
            class="card padded stack"
            onSubmit={(event) => {
              event.preventDefault();
              signInWith(pasted);
            }}
          >
            <p>{say(W.signInHow)}</p>
            <Copyable text="clawmend page" />
            <label class="field">
              {say(W.tokenOrLink)}
              <input
                type="password"
                required
                autocomplete="current-password"
                value={pasted}
                onInput={({ currentTarget }) => setPasted(currentTarget.value)}
              />
            </label>
            {isRefused && <Notice tone="bad" role="alert" words={W.tokenRefused} />}
            <button type="submit" class="button look-primary">
              {say(W.signIn)}
            </button>
            <p class="muted small">{say(W.tokenStays)}</p>
          </form>
        </View>
      </main>
    </>
  );
}
