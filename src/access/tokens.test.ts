import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { temporaryHome } from "../../test/support/cli.ts";
import { tryLock } from "../system/file-lock.ts";
import { givenToken, openKeyring } from "./keyring.ts";
import { addLinkToken, addToken, readTokens, removeTokens, tokensPath } from "./tokens.ts";

test("only a hash is stored, for the owner alone, and the hash is no token", () => {
  const home = temporaryHome();
  const secret = addToken(home, { name: "小王", role: "read" });
  const keyring = openKeyring(home, vi.fn());
  expect(keyring.holderOf(secret)).toEqual({ name: "小王", rights: ["read"] });
  for (const wrong of [readTokens(home)[0].sha256, secret.slice(0, -1), `${secret}0`, "", undefined]) {
    expect(keyring.holderOf(wrong)).toBeUndefined();
  }
  for (const name of readdirSync(home)) expect(readFileSync(join(home, name), "utf8")).not.toContain(secret.slice(-20));
  expect(statSync(tokensPath(home)).mode & 0o777).toBe(0o600);
});

test.for(["", "-x", "a\nb", "<b>", "x".repeat(65), "taken"])("the name %j is refused", (name) => {
  const home = temporaryHome();
  addToken(home, { name: "taken", role: "read" });
  expect(() => addToken(home, { name, role: "decide" })).toThrow(/name/);
});

test("any number of new links signs no phone out, and the file stays small", () => {
  const home = temporaryHome();
  const keyring = openKeyring(home, vi.fn());
  const [phone, script] = [addLinkToken(home, "ann"), addToken(home, { name: "script", role: "relay" })];
  keyring.holderOf(phone);
  const links = Array.from({ length: 25 }, () => addLinkToken(home, "ann"));
  expect(readTokens(home)).toHaveLength(22);
  const names = [phone, script, links[0], links[24]].map((secret) => keyring.holderOf(secret)?.name);
  expect(names).toEqual(["ann", "script", undefined, "ann"]);
  expect(removeTokens(home, "ann")).toBe(21);
  expect(keyring.holderOf(phone)).toBeUndefined();
});

test("of the links in use, the one that has rested longest makes room", () => {
  const home = temporaryHome();
  const keyring = openKeyring(home, vi.fn());
  const phone = addLinkToken(home, "ann");
  vi.useFakeTimers({ toFake: ["Date"] });
  const others = Array.from({ length: 23 }, () => {
    vi.advanceTimersByTime(86_400_000);
    const link = addLinkToken(home, "ann");
    for (const secret of [link, phone]) keyring.holderOf(secret);
    return link;
  });
  vi.useRealTimers();
  expect(readTokens(home)).toHaveLength(21);
  expect([phone, others[0]].map((secret) => keyring.holderOf(secret)?.name)).toEqual(["ann", undefined]);
});

test("a token works while another command holds the file, and its use is not written over that command's change", () => {
  const home = temporaryHome();
  const secret = addToken(home, { name: "a", role: "read" });
  using _ = tryLock(`${tokensPath(home)}.lock`);
  expect(openKeyring(home, vi.fn()).holderOf(secret)?.name).toBe("a");
  expect(readTokens(home)[0].usedAt).toBeUndefined();
});

test("a damaged file lets none of its tokens in, and is not written over", () => {
  const [home, warn, given] = [temporaryHome(), vi.fn(), "g".repeat(24)];
  const secret = addToken(home, { name: "a", role: "decide" });
  const keyring = openKeyring(home, warn, givenToken(given, ["read"]));
  writeFileSync(tokensPath(home), "{");
  expect([secret, given].map((one) => keyring.holderOf(one)?.name)).toEqual([undefined, "CLAWMEND_TOKEN"]);
  expect(warn).toHaveBeenCalledOnce();
  expect(() => addToken(home, { name: "b", role: "read" })).toThrow("damaged");
});
