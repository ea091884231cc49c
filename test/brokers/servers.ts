import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from '../support/ports.ts';
import { until } from '../support/until.ts';

// Real brokers on loopback, for the tests and the benchmark.

export const USERNAME = 'hookwright';
export const PASSWORD = 'the-right-password';
export const MAX_MESSAGE_BYTES = 100_000;

function installed(path: string): string {
  if (!process.env.BROKERS_DIR) throw new Error('Run this through .ci/brokers, which installs the brokers.');
  return join(process.env.BROKERS_DIR, path);
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Runs a program until `port` listens. The result kills it, with its children, as a crash would. */
async function run([command, ...args]: string[], port: number, env: object = {}): Promise<() => Promise<unknown>> {
  const child = spawn(command!, args, { detached: true, env: { PATH: process.env.PATH, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output = (output + chunk).slice(-4000)));
  const closed = once(child, 'close');
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const kill = () => (hasEnded() || process.kill(-child.pid!, 'SIGKILL'), closed);
  await until(async () => hasEnded() || (await isListening(port)), 180_000).catch(kill);
  if (hasEnded()) throw new Error(`${command} did not start: ${output}`);
  return kill;
}

async function serve(port: number, dir: string, start: () => ReturnType<typeof run>) {
  let kill = await start();
  return {
    port,
    async restart() {
      await kill();
      kill = await start();
    },
    async stop() {
      await kill();
      await rm(dir, { recursive: true, force: true });
    },
  };
}

const newFolder = () => mkdtemp(join(tmpdir(), 'hookwright-broker-'));

export async function startRabbitmq() {
  const [dir, port, epmdPort] = [await newFolder(), await freePort(), await freePort()];
  const settings = [
    `listeners.tcp.1 = 127.0.0.1:${port}`,
    'distribution.listener.interface = 127.0.0.1',
    `default_user = ${USERNAME}`,
    `default_pass = ${PASSWORD}`,
    `max_message_size = ${MAX_MESSAGE_BYTES}`,
    'log.console = true',
  ];
  await writeFile(join(dir, 'rabbitmq.conf'), `${settings.join('\n')}\n`);
  const env = {
    PATH: `${installed('rabbitmq/bin')}:${process.env.PATH}`,
    HOME: dir,
    LANG: 'C.UTF-8',
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: epmdPort,
    RABBITMQ_NODENAME: 'rabbit@localhost',
    RABBITMQ_DIST_PORT: await freePort(),
    RABBITMQ_CONFIG_FILE: join(dir, 'rabbitmq.conf'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(dir, 'plugins'),
    RABBITMQ_MNESIA_BASE: join(dir, 'data'),
    RABBITMQ_LOG_BASE: join(dir, 'log'),
  };
  // Erlang would otherwise start its name server as a daemon, which outlives the broker.
  const killEpmd = await run([installed('rabbitmq/bin/epmd')], epmdPort, env);
  const command = [installed('rabbitmq/lib/rabbitmq/sbin/rabbitmq-server')];
  const server = await serve(port, dir, () => run(command, port, env)).catch(async (error: unknown) => {
    await killEpmd();
    throw error;
  });
  const url = `amqp://${USERNAME}:${PASSWORD}@127.0.0.1:${port}`;
  return { ...server, url, stop: () => server.stop().finally(killEpmd) };
}

/** `port` needs no login. Each of `listeners` needs SASL, and tells clients to go to `advertised`. */
export async function startKafka(listeners: { port: number; advertised: string }[] = []) {
  const [dir, port, controllerPort] = [await newFolder(), await freePort(), await freePort()];
  const each = (write: (name: string, listener: (typeof listeners)[number]) => string) =>
    listeners.map((listener, index) => write(`sasl${index}`, listener)).join('');
  const security = 'org.apache.kafka.common.security';
  const settings = `
    process.roles=broker,controller
    node.id=1
    controller.quorum.voters=1@127.0.0.1:${controllerPort}
    controller.listener.names=CONTROLLER
    inter.broker.listener.name=OPEN
    listeners=OPEN://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort}${each((name, { port }) => `,${name}://127.0.0.1:${port}`)}
    advertised.listeners=OPEN://127.0.0.1:${port}${each((name, { advertised }) => `,${name}://${advertised}`)}
    listener.security.protocol.map=OPEN:PLAINTEXT,CONTROLLER:PLAINTEXT${each((name) => `,${name}:SASL_PLAINTEXT`)}
    sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512
    ${each(
      (name) => `
    listener.name.${name}.plain.sasl.jaas.config=${security}.plain.PlainLoginModule required user_${USERNAME}="${PASSWORD}";
    listener.name.${name}.scram-sha-512.sasl.jaas.config=${security}.scram.ScramLoginModule required;`,
    )}
    log.dirs=${dir}/data
    message.max.bytes=${MAX_MESSAGE_BYTES}
    offsets.topic.replication.factor=1
    offsets.topic.num.partitions=1
    group.initial.rebalance.delay.ms=0
    broker.session.timeout.ms=3000
    broker.heartbeat.interval.ms=500
    log.cleaner.dedupe.buffer.size=2097152`;
  const file = join(dir, 'server.properties');
  await writeFile(file, settings);
  const java = ['-Xmx400m', '-XX:+UseSerialGC', '-cp', installed('kafka/*')];
  const login = `SCRAM-SHA-512=[name=${USERNAME},password=${PASSWORD}]`;
  const format = ['format', '--cluster-id', 'aG9va3dyaWdodC10ZXN0cw', '--config', file, '--add-scram', login];
  await promisify(execFile)('java', [...java, '-XX:TieredStopAtLevel=1', 'kafka.tools.StorageTool', ...format]);
  return serve(port, dir, () => run(['java', ...java, 'kafka.Kafka', file], port));
}

/** moto's SQS. It checks no credentials until it is told to. */
export async function startMoto() {
  const [dir, port] = [await newFolder(), await freePort()];
  const command = [installed('moto/bin/moto_server'), '--host', '127.0.0.1', '--port', String(port)];
  const env = { HOME: dir, AWS_EC2_METADATA_DISABLED: 'true', MOTO_EC2_LOAD_DEFAULT_AMIS: 'false' };
  return serve(port, dir, () => run(command, port, env));
}
