export const HOST_HINT = "expected an address or a host name with no port, such as 0.0.0.0";

/** In its one plain spelling, so that `0` and `[::0]` are known for what they are. */
export function parseHost(text: string): string | undefined {
  const bare = text.replace(/^\[(.*)\]$/, "$1");
  if (!/^[\w.:-]+$/.test(bare)) return undefined;
  return URL.parse(`http://${bare.includes(":") ? `[${bare}]` : bare}`)?.hostname.replace(/^\[|\]$/g, "");
}
