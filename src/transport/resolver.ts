import dns from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { codeOf } from '../base/errors.ts';
import { isLocalhost, LOCALHOST_ADDRESSES } from './url.ts';

/** Gives a name's addresses, in the order to try them. */
export type Resolve = (host: string) => Promise<string[]>;

/** Where names are looked up, in order. */
export interface NameSources {
  readHostsFile(): string;
  nameServers: { resolve4: Resolve; resolve6: Resolve; cancel(): void };
  lookUpInSystem: Resolve;
}

const CACHE_MS = 10_000;
const CACHED_NAMES = 20_000;
const OTHER_FAMILY_WAIT_MS = 250;
/** Prompt answers, after which the system's resolver is unlikely to stall. */
const ABSENT_CODES = new Set(['ENOTFOUND', 'ENODATA', 'ECONNREFUSED', 'EBADNAME']);
const HOSTS_PATH = process.platform === 'win32' ? `${process.env.SystemRoot}/System32/drivers/etc/hosts` : '/etc/hosts';

function systemSources(): NameSources {
  return {
    readHostsFile() {
      try {
        return readFileSync(HOSTS_PATH, 'utf8');
      } catch (error) {
        if (['ENOENT', 'EACCES'].includes(codeOf(error))) return '';
        throw error;
      }
    },
    nameServers: new dns.Resolver({ timeout: 2000, tries: 3 }),
    lookUpInSystem: async (host) => (await dns.lookup(host, { all: true })).map(({ address }) => address),
  };
}

function parseHosts(text: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const line of text.toLowerCase().split('\n')) {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

/**
 * The system's resolver blocks one of Node's few lookup threads, so a couple of stalled names would hold up all others.
 * This asks the hosts file, then the name servers (which takes no thread), and the system only for a name that they
 * do not know, which may need a search domain.
 */
export class Resolver {
  private readonly answers = new LRUCache<string, string[]>({
    max: CACHED_NAMES,
    ttl: CACHE_MS,
    ignoreFetchAbort: true,
    fetchMethod: (host) => this.lookUp(host),
  });
  private readonly hosts = new LRUCache<'file', Map<string, string[]>>({
    max: 1,
    ttl: CACHE_MS,
    memoMethod: () => parseHosts(this.sources.readHostsFile()),
  });

  constructor(private readonly sources = systemSources()) {}

  /** Callers who want the same name at once share one lookup. */
  resolve(host: string): Promise<string[]> {
    return this.answers.forceFetch(host);
  }

  close(): void {
    this.sources.nameServers.cancel();
  }

  private async lookUp(host: string): Promise<string[]> {
    if (isLocalhost(host)) return LOCALHOST_ADDRESSES;
    const listed = this.hosts.memo('file').get(host);
    if (listed) return listed;
    const { nameServers, lookUpInSystem } = this.sources;
    const queries = [nameServers.resolve4(host), nameServers.resolve6(host)];
    try {
      await Promise.any(queries);
    } catch (error) {
      const [cause] = (error as AggregateError).errors as unknown[];
      // Some name servers fail a name of the local network where others would say that it is absent.
      const isLocalName = !host.includes('.') || host.endsWith('.local');
      if (ABSENT_CODES.has(codeOf(cause)) || (isLocalName && codeOf(cause) !== 'ECANCELLED'))
        return lookUpInSystem(host);
      throw cause;
    }
    const tooLate = delay(OTHER_FAMILY_WAIT_MS, [], { ref: false });
    const [ipv4 = [], ipv6 = []] = await Promise.all(
      queries.map((query) => Promise.race([query.catch(() => []), tooLate])),
    );
    // One address of each family is tried early, in case the other is unreachable.
    return [...ipv4.slice(0, 1), ...ipv6.slice(0, 1), ...ipv4.slice(1), ...ipv6.slice(1)];
  }
}
