import type { ComponentChildren } from "preact";
import { Icon } from "../parts/icon.tsx";
import { language, say, switchLanguage, switchTheme, theme } from "../state/preferences.ts";
import { W } from "../words.ts";

export function TopBar({ account, children }: { account?: ComponentChildren; children?: ComponentChildren }) {
  const themeLabel = say(W.switchFrom[theme.get()]);
  return (
    <header class="top-bar">
      <span class="brand">
        <Icon name="shield" />
        clawmend
      </span>
      {children}
      <div class="tools">
        <button type="button" class="tool" lang={language.get() === "en" ? "zh-CN" : "en"} onClick={switchLanguage}>
          {say(W.otherLanguage)}
        </button>
        <button type="button" class="tool" aria-label={themeLabel} title={themeLabel} onClick={switchTheme}>
          <Icon name={theme.get() === "dark" ? "light" : "dark"} />
        </button>
        {account}
      </div>
    </header>
  );
}
