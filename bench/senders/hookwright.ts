import { randomBytes } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { JsonClient } from '../harness/http.ts';
import { BENCH_DIR, Program } from '../harness/program.ts';
import { nowMs, until } from '../harness/time.ts';
import type { NewEvent, NewWebhook, Sender, Surroundings } from './sender.ts';

export const MAIN = join(BENCH_DIR, '../dist/cli/main.js');
export const ADMIN_KEY = randomBytes(24).toString('hex');
const MASTER_KEY = randomBytes(32).toString('base64');
export const AUTHORIZATION = { authorization: `Bearer ${ADMIN_KEY}` };

export interface ServeOptions {
  role?: 'all' | 'api';
  profileFile?: string;
}

export interface ListedWebhook {
  id: string;
  tenantId: string;
  url: string;
}

/** The built service, with default settings, through its public interfaces. */
export class Hookwright implements Sender {
  readonly logTable = 'hookwright.attempt';
  readonly pids: { sender: number };

  private constructor(
    readonly program: Program,
    readonly url: string,
    private readonly client: JsonClient,
  ) {
    this.pids = { sender: program.pid };
  }

  static async start(surroundings: Surroundings, options: ServeOptions = {}): Promise<Hookwright> {
    const { lifetime, database, dir, env } = surroundings;
    const { role = 'all', profileFile: file } = options;
    const flags = file ? ['--cpu-prof', `--cpu-prof-dir=${dirname(file)}`, `--cpu-prof-name=${basename(file)}`] : [];
    const args = [...flags, MAIN, 'serve', '--dev', `--role=${role}`];
    const program = new Program(lifetime, 'Hookwright', [process.execPath, ...args], {
      cwd: dir,
      env: {
        ...env,
        PORT: '0',
        DATABASE_URL: database.url,
        HOOKWRIGHT_ADMIN_KEY: ADMIN_KEY,
        HOOKWRIGHT_MASTER_KEY: MASTER_KEY,
        HOOKWRIGHT_DATA_DIR: dir,
      },
    });
    const url = await program.prints(/running at (http:\/\/[\d.]+:\d+)/);
    await until('Hookwright to be ready', async () => (await fetch(`${url}/readyz`)).ok);
    const service = new Hookwright(program, url, new JsonClient(lifetime, url, AUTHORIZATION));
    await service.graphql('mutation { pauseSending { isPaused } }');
    return service;
  }

  async graphql<Data>(query: string, variables?: object): Promise<Data> {
    const { data, errors } = await this.client.post<{ data: Data; errors?: Error[] }>('/graphql', { query, variables });
    if (errors) throw new Error(`${errors[0]!.message} In: ${query}`);
    return data;
  }

  addWebhook(input: NewWebhook): Promise<unknown> {
    return this.graphql('mutation ($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }', {
      input,
    });
  }

  /** The newest hundred. */
  async webhooks(): Promise<ListedWebhook[]> {
    const query = '{ webhooks(first: 100) { nodes { id tenantId url } } }';
    return (await this.graphql<{ webhooks: { nodes: ListedWebhook[] } }>(query)).webhooks.nodes;
  }

  /** Returns the policy's name. */
  async addPolicy(definition: object): Promise<string> {
    await this.graphql('mutation ($text: JSONText!) { savePolicy(name: "bench", definition: $text) { name } }', {
      text: JSON.stringify(definition),
    });
    return 'bench';
  }

  publish(input: NewEvent): Promise<unknown> {
    return this.graphql('mutation ($input: PublishInput!) { publish(input: $input) { event { id } } }', { input });
  }

  publishPlain({ payload, ...fields }: NewEvent): Promise<unknown> {
    return this.client.postText(`/v1/events?${new URLSearchParams(fields).toString()}`, payload, 202);
  }

  publishBatch(inputs: NewEvent[]): Promise<unknown> {
    const query = 'mutation ($inputs: [PublishInput!]!) { publishBatch(inputs: $inputs) { event { id } } }';
    return this.graphql(query, { inputs });
  }

  async resume(): Promise<number> {
    const startMs = nowMs();
    await this.graphql('mutation { resumeSending { isPaused } }');
    return startMs;
  }
}
