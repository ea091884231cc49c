import { createHash } from 'node:crypto';
import type DataLoader from 'dataloader';
import type { Brand } from '../../base/portal.ts';
import { inSlices, type Work } from '../../base/time-slices.ts';
import { serialLoader } from '../../db/serial-loader.ts';
import { EventType } from '../../entities/event-type.ts';
import type { PublicCatalogueDeps } from './deps.ts';
import { openApiOf } from './openapi.ts';
import { indexPage, missingPage, typePage, type Site } from './pages.ts';
import { readVersion } from './sql/version.ts';

/** The tenant id under which documents are made in time slices. No real tenant has it. */
const ANYONE = '';

export interface Published {
  body: Buffer;
  etag: string;
}

/** The public types as of one version, with the documents that have been asked for since. */
interface Snapshot {
  version: string;
  types: Map<string, EventType>;
  documents: Map<string, Promise<Published>>;
}

/** Takes a document in parts, so that a large one does not hold up the event loop. */
function* publish(parts: Iterable<string>): Work<Published> {
  const hash = createHash('sha256');
  const buffers: Buffer[] = [];
  for (const part of parts) {
    buffers.push(Buffer.from(part));
    hash.update(buffers.at(-1)!);
    yield;
  }
  return { body: Buffer.concat(buffers), etag: `"${hash.digest('base64url')}"` };
}

/**
 * Anyone can ask for these documents, so each is made once for each version of the catalogue, and all requests share
 * one statement at a time. That statement starts after the request, so a type that has been restricted is never served.
 */
export class PublicCatalogue {
  readonly missingPage: string;
  private readonly site: Site;
  private readonly loader: DataLoader<string, Snapshot>;
  private snapshot?: Snapshot;

  constructor(
    private readonly deps: PublicCatalogueDeps,
    look: { brand: Brand; style: string },
  ) {
    this.site = { ...look, rules: deps.webhookRules };
    this.missingPage = missingPage(this.site);
    this.loader = serialLoader(async (keys) => Array<Snapshot>(keys.length).fill(await this.refresh()));
  }

  async index(): Promise<Published> {
    const snapshot = await this.loader.load('');
    return this.once(snapshot, 'index', () => indexPage(this.site, [...snapshot.types.values()]));
  }

  /** Null for a type that is unknown or restricted. */
  async page(name: string): Promise<Published | null> {
    const snapshot = await this.loader.load('');
    const type = snapshot.types.get(name);
    return type ? this.once(snapshot, `type ${name}`, () => typePage(this.site, type)) : null;
  }

  async openApi(): Promise<Published> {
    const snapshot = await this.loader.load('');
    return this.once(snapshot, 'openapi', () => openApiOf(this.site, snapshot.version, [...snapshot.types.values()]));
  }

  private once({ documents }: Snapshot, key: string, make: () => Iterable<string>): Promise<Published> {
    if (!documents.has(key)) documents.set(key, inSlices(ANYONE, publish(make())));
    return documents.get(key)!;
  }

  private async refresh(): Promise<Snapshot> {
    const { db } = this.deps;
    const version = await readVersion(db);
    if (this.snapshot?.version === version) return this.snapshot;
    const types = await db.orm.find(EventType, { where: { restricted: false }, order: { name: 'ASC' } });
    this.snapshot = { version, types: new Map(types.map((type) => [type.name, type])), documents: new Map() };
    return this.snapshot;
  }
}
