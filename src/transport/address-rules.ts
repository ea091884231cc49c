import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { badInput } from '../base/errors.ts';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Network = [Address, number];

export const LOOPBACK_NETWORKS = ['127.0.0.0/8', '::1/128'];

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Looks public, but inside Azure it is the host's own agent. */
const AZURE_HOST = ipaddr.parseCIDR('168.63.129.16/32');
const MAPPED_PREFIX_BITS = 96;

/** The URL parser spells IPv6 in hex alone; ipaddr.js would take `::1.2.3.4` for `::ffff:1.2.3.4`. */
function parseAddress(ip: string): Address | null {
  if (!isIP(ip) || ip.includes('%')) return null;
  return ipaddr.process(ip.includes(':') ? new URL(`http://[${ip}]`).hostname.slice(1, -1) : ip);
}

function covers(network: Network, address: Address): boolean {
  return network[0].kind() === address.kind() && address.match(network);
}

function isPublic(address: Address): boolean {
  // An IPv6-only host reaches every IPv4 receiver through NAT64, so the address inside decides.
  if (covers(NAT64, address)) return isPublic(ipaddr.fromByteArray(address.toByteArray().slice(-4)));
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? !covers(AZURE_HOST, address) : covers(GLOBAL_IPV6, address);
}

/** Checks one CIDR range and gives its canonical spelling. A bare address is a range of one. */
export function parseNetwork(field: string, text: string): string {
  const [, ip = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text.trim()) ?? [];
  const address = parseAddress(ip);
  if (address) {
    const family = address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
    const maxBits = address.toByteArray().length * 8;
    const isMapped = address.kind() === 'ipv4' && ip.includes(':');
    const bits = prefix === undefined ? maxBits : Number(prefix) - (isMapped ? MAPPED_PREFIX_BITS : 0);
    if (bits >= 0 && bits <= maxBits) {
      return `${family.networkAddressFromCIDR(`${address.toString()}/${bits}`).toString()}/${bits}`;
    }
  }
  const shown = JSON.stringify(text.slice(0, 60));
  throw badInput(
    field,
    `${shown} is not a network; give an IP address or a CIDR range, such as 10.1.0.0/16 or fd00::/8`,
  );
}

/** Which addresses a webhook may reach: public unicast ones, and those in the allowed ranges. */
export class AddressRules {
  /** Equal for rules with the same ranges. */
  readonly key: string;
  private readonly allowed: Network[];

  constructor(allowedCidrs: readonly string[]) {
    const networks = [...new Set(allowedCidrs.map((cidr) => parseNetwork('allowNetworks', cidr)))].sort();
    this.key = networks.join(',');
    this.allowed = networks.map((network) => ipaddr.parseCIDR(network));
  }

  allows(ip: string): boolean {
    const address = parseAddress(ip);
    return address !== null && (isPublic(address) || this.allowed.some((network) => covers(network, address)));
  }
}
