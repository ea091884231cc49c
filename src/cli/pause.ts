import type { Command } from 'commander';
import type { Schema } from '../client/index.ts';
import { apiCommand, type ApiFlags } from './shared/command.ts';
import { connect } from './shared/connect.ts';
import { show } from './shared/output.ts';

function switchCommand(name: 'pause' | 'resume', description: string, done: string): Command {
  return apiCommand(name, description, [`hookwright ${name}`]).action(async (flags: ApiFlags) => {
    const client = await connect(flags);
    const data = await client.request<{ settings: Pick<Schema.Settings, 'isPaused'> }>(
      `mutation { settings: ${name}Sending { isPaused } }`,
    );
    show(flags, data.settings, () => done);
  });
}

export const pauseCommand = switchCommand(
  'pause',
  'stop all sending, in every process',
  'Sending is paused. Events are still stored and queued.',
);

export const resumeCommand = switchCommand('resume', 'end a pause, and send what has waited', 'Sending has resumed.');
