import { BlockList, isIP } from "node:net";

const PRIVATE_NETWORKS = new BlockList();
for (const network of ["0.0.0.0/32", "10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"]) {
  const [address = "", prefix] = network.split("/");
  PRIVATE_NETWORKS.addSubnet(address, Number(prefix), address.includes(":") ? "ipv6" : "ipv4");
}

/** `hostname` is as `URL` gives it, so an IPv6 address is in brackets. */
export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127\.\d{1,3}\.\d{1,3}\.\d{1,3}|\[::1\])$/i.test(hostname);
}

/** On this machine or the user's own network. */
export function isLocalHost(hostname: string): boolean {
  const address = hostname.replace(/^\[|\]$/g, "");
  const family = isIP(address);
  if (family === 0) return !hostname.includes(".") || /\.(?:local|lan|internal|home\.arpa|ts\.net)$/.test(hostname);
  return isLoopback(hostname) || PRIVATE_NETWORKS.check(address, family === 4 ? "ipv4" : "ipv6");
}
