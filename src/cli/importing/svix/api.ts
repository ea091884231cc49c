import ky, { HTTPError, type KyInstance } from 'ky';
import { z } from 'zod';
import { messageOf } from '../../../base/errors.ts';
import { CommandError, EXIT } from '../../shared/errors.ts';

/** The most that Svix gives. */
const PAGE_SIZE = 250;
const TIMEOUT_MS = 30_000;
const MAX_BACKOFF_MS = 30_000;
/** A rate limit passes by itself, so it is waited out for minutes. Any other failure is reported within seconds. */
const RETRIES = { rateLimited: 15, other: 3 };

type Query = Record<string, string | number | boolean>;

const statusOf = (error: unknown): number | null => (error instanceof HTTPError ? error.response.status : null);

function explain(error: unknown, url: string): CommandError {
  const status = statusOf(error);
  if (status === 401 || status === 403) {
    return new CommandError(`Svix answered ${status} for ${url}. Set SVIX_AUTH_TOKEN to the environment's API key.`);
  }
  if (status === 404 || error instanceof SyntaxError || error instanceof z.ZodError) {
    const detail = error instanceof z.ZodError ? `\n${z.prettifyError(error)}` : '';
    return new CommandError(`${url} does not answer as Svix's API does. Check --from.${detail}`);
  }
  const cause = status ? `it answered ${status}` : messageOf((error as Error).cause ?? error);
  return new CommandError(`Could not read ${url}: ${cause}. Nothing was changed. Run it again.`, EXIT.unavailable);
}

/** Reads from Svix's API, and never writes. */
export class SvixApi {
  private readonly http: KyInstance;
  private readonly prefixUrl: string;

  constructor(url: string, token: string) {
    this.prefixUrl = `${url.replace(/(\/api\/v1)?\/*$/, '')}/api/v1/`;
    this.http = ky.create({
      prefixUrl: this.prefixUrl,
      headers: { authorization: `Bearer ${token}` },
      timeout: TIMEOUT_MS,
      retry: {
        limit: RETRIES.rateLimited,
        backoffLimit: MAX_BACKOFF_MS,
        retryOnTimeout: true,
        // Undefined leaves the choice to ky, which honours Retry-After.
        shouldRetry: ({ error, retryCount }) =>
          statusOf(error) !== 429 && retryCount > RETRIES.other ? false : undefined,
      },
    });
  }

  /** `otherwise` gives the result for each status that is no failure here. */
  async get<Body, Other = never>(
    path: string,
    shape: z.ZodType<Body>,
    { query, otherwise = {} }: { query?: Query; otherwise?: Record<number, Other> } = {},
  ): Promise<Body | Other> {
    try {
      return shape.parse(await this.http.get(path, { searchParams: query }).json());
    } catch (error) {
      const status = statusOf(error);
      if (status !== null && status in otherwise) return otherwise[status] as Other;
      throw explain(error, this.prefixUrl + path);
    }
  }

  /** Every page of a list. With a status in `emptyOn`, the list counts as empty. */
  async list<Item>(
    path: string,
    item: z.ZodType<Item>,
    { query, emptyOn = [] }: { query?: Query; emptyOn?: number[] } = {},
  ): Promise<Item[]> {
    const shape = z.object({ data: z.array(item), done: z.boolean(), iterator: z.string().nullish() });
    const otherwise = Object.fromEntries(emptyOn.map((status) => [status, null]));
    const items: Item[] = [];
    let position: Query = {};
    for (;;) {
      const page = await this.get(path, shape, { query: { ...query, ...position, limit: PAGE_SIZE }, otherwise });
      items.push(...(page?.data ?? []));
      if (!page || page.done) return items;
      if (!page.iterator || page.iterator === position.iterator) {
        throw new CommandError(`${this.prefixUrl}${path} has more pages, but does not say where the next one starts.`);
      }
      position = { iterator: page.iterator };
    }
  }
}
