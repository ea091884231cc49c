import type { Page } from '../base/pages.ts';
import { Http, type CallOptions, type HttpOptions } from './http.ts';
import { subscribe, type SubscribeOptions } from './socket.ts';

/** Any operation of the GraphQL API, given as text. */
export class Api {
  protected readonly http: Http;

  constructor(options: HttpOptions) {
    this.http = new Http(options);
  }

  get url(): string {
    return this.http.url;
  }

  /** The `data` of a query or mutation. A query is sent again after a temporary failure. */
  request<Data = unknown>(query: string, variables?: object, options: CallOptions = {}): Promise<Data> {
    const isQuery = /^\s*(query\b|\{)/.test(query);
    return this.http.retrying(() => this.http.post<Data>(query, variables, options), isQuery, options);
  }

  /** Every node of the query's one top-level list. The query takes `$after`, and selects `nodes` and `pageInfo`. */
  async *paginate<Node = unknown>(query: string, variables?: object, options?: CallOptions): AsyncGenerator<Node> {
    for (let next = variables; ;) {
      const { nodes, pageInfo } = onlyField<Page<Node>>(await this.request(query, next, options));
      yield* nodes;
      if (!pageInfo.hasNextPage) return;
      next = { ...variables, after: pageInfo.endCursor };
    }
  }

  /** The `data` of each update. It throws if it may have missed one; read again, then subscribe again. */
  subscribe<Data = unknown>(query: string, variables?: object, options: SubscribeOptions = {}): AsyncGenerator<Data> {
    return subscribe<Data>(this.http, query, variables, options);
  }

  /** A GET with the key, such as of `/export/events?format=jsonl`. Rejects unless it succeeds. */
  get(path: string, options: CallOptions = {}): Promise<Response> {
    return this.http.retrying(() => this.http.get(path, options), true, options);
  }
}

export function onlyField<Value>(data: unknown): Value {
  return Object.values(data as object)[0] as Value;
}
