import { createCell } from "./cell.ts";
import { signIn } from "./token.ts";

/** The address after its `#`, such as `/review/3`. */
export const route = createCell("/");

const TOKEN_IN_LINK = /(?:^|[?&#])token=([^&#]*)/;

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function partsOf(path: string): { section: string; id?: string } {
  const [, section = "", id] = path.split("/");
  return { section, id: id ? decode(id) : undefined };
}

export function linkTo(section: "review" | "runs" | "ledger", id: string | number): string {
  return `#/${section}/${encodeURIComponent(id)}`;
}

/** Takes the token that a link holds, and goes to the view that it names. One that names none leaves the view. */
function follow(fragment: string): void {
  const value = TOKEN_IN_LINK.exec(fragment)?.[1];
  const named = /^\/[^?&#]*/.exec(fragment)?.[0];
  const path = named ?? (value === undefined ? "/" : route.get());
  history.replaceState(null, "", `#${path}`);
  if (value !== undefined) signIn(decode(value));
  route.set(path);
}

/** A token, or a link that holds one, with whatever was copied around it. */
export function signInWith(pasted: string): void {
  const fragment = /#(\S*token=\S+)/.exec(pasted)?.[1];
  if (fragment) follow(fragment);
  else signIn(pasted.trim());
}

export function followAddress(): void {
  const read = (): void => follow(location.hash.slice(1));
  read();
  addEventListener("hashchange", read);
}
